"""The random order of the pool: a hash of the seed and the correspondence, the same on every machine."""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np

from ontoeval_rdf.stats.arrays import Keys


def order_keys(identities: Iterable[str], seed: int) -> Keys:
    """One key for each correspondence. A cell's sample is its members with the smallest keys."""
    return seeded(fingerprints(identities), seed)


def fingerprints(identities: Iterable[str]) -> Keys:
    """The first half of `order_keys`, which a simulation does once: 64 bits of BLAKE2b."""
    digests = b"".join(blake2b(identity.encode(), digest_size=8).digest() for identity in identities)
    return np.frombuffer(digests, dtype="<u8").astype(np.uint64)


def seeded(prints: Keys, seed: int) -> Keys:
    """The second half: SplitMix64's finaliser (Steele, Lea and Flood 2014) of fingerprint XOR hashed seed."""
    keys: Keys = prints ^ fingerprints([str(seed)])
    keys = (keys ^ (keys >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ (keys >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    keys ^= keys >> np.uint64(31)
    return keys

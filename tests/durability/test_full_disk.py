"""Writing commands on a real file system that is too small for them: a tmpfs, in a mount namespace of its own."""

import shutil
import subprocess
import sys
from pathlib import Path

from tests.durability.scenario import observed, prepare, start
from tests.needs import absent, program

COMMANDS = [
    "load thesaurus nalt.ttl --name third",
    "judge reference reference.rdf --all",
    "sample --budget 200",
]
FREE_KILOBYTES = (0, 100, 400, 1000, 20_000)


def test_a_full_disk_gives_a_message_and_leaves_the_old_state_or_the_new(tmp_path):
    unshare = [program("unshare"), "--map-root-user", "--mount"]
    if subprocess.run([*unshare, "true"], capture_output=True).returncode:
        absent("this system does not allow mount namespaces")
    root = Path(__file__).parents[2]
    script = "import sys, tests.durability.test_full_disk as module; module.fill_disks(sys.argv[1])"
    done = subprocess.run(
        [*unshare, sys.executable, "-c", script, tmp_path], cwd=root, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    codes = done.stdout.split()
    assert codes.count("0") >= len(COMMANDS) <= codes.count("1")


def fill_disks(name):
    folder = Path(name)
    prepare(folder)
    disk = folder / "disk"
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", disk], check=True)
    store, ballast = disk / "store", disk / "ballast"
    old = observed(folder / "store")
    for command in COMMANDS:
        states = {}
        for free in FREE_KILOBYTES:
            shutil.copytree(folder / "store", store)
            ballast.write_bytes(bytes(shutil.disk_usage(disk).free - free * 1024))
            process = start(folder, store, command)
            process.join()
            message = (folder / "stderr.txt").read_text()
            assert "Traceback" not in message, message
            assert process.exitcode == 0 or (process.exitcode == 1 and "No space left" in message), message
            ballast.unlink()
            states[free] = (process.exitcode, observed(store))
            shutil.rmtree(store)
            print(process.exitcode)
        new = states[FREE_KILOBYTES[-1]][1]
        assert new != old
        assert all(state == new or (code == 1 and state == old) for code, state in states.values()), command

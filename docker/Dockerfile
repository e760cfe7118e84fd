# Build from the project's root:  docker build -f docker/Dockerfile -t ontoeval-rdf .

FROM python:3.11-slim AS base
ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
RUN useradd --uid 10001 --create-home ontoeval && install -d -o ontoeval -g ontoeval /data
WORKDIR /data

# The separate triple store of the compose file's "oxigraph" profile.
FROM base AS oxigraph
RUN pip install "oxigraph>=0.5.13,<0.6"
USER 10001
VOLUME /data
HEALTHCHECK --interval=10s --timeout=10s CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 7878); c.request('GET', '/query?query=ASK%7B%7D'); assert c.getresponse().status == 200"]
ENTRYPOINT ["oxigraph"]
CMD ["serve", "--location", "/data/oxigraph", "--bind", "0.0.0.0:7878"]

FROM base AS service
COPY pyproject.toml README.md LICENSE* /src/
COPY ontoeval_rdf /src/ontoeval_rdf
COPY queries /src/queries
COPY shapes /src/shapes
RUN pip install "/src[indexing]"
ENV ONTOEVAL_STORE=/data/store ONTOEVAL_ACCESS=/data/access ONTOEVAL_URL=http://localhost:8000
USER 10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/health'); assert c.getresponse().status == 200"]
ENTRYPOINT ["ontoeval-rdf"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]

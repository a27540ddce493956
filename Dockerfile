# Serves as a plain user; see docs/serving.md. This file has never been built.
FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/declaim && /opt/declaim/bin/pip install --no-cache-dir '/source[serve]'

FROM python:3.13-slim
COPY --from=build /opt/declaim /opt/declaim
RUN useradd --create-home --uid 1000 declaim
USER 1000
WORKDIR /home/declaim
ENV PATH=/opt/declaim/bin:$PATH
EXPOSE 8000 10200
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
ENTRYPOINT ["declaim", "serve", "--host", "0.0.0.0"]

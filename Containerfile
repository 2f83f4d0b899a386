# The course site, with Python inside. compose.yaml starts it; docs/serve.md has the guide.
ARG BASE=debian:bookworm-slim
FROM ${BASE}

# libarchive reads .rar hand-ins, and the font lets figures have Chinese titles.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        ca-certificates fonts-noto-cjk libarchive13 python3 python3-venv tzdata \
    && rm -rf /var/lib/apt/lists/* \
    && python3 -m venv /opt/autograder \
    && useradd --create-home teacher \
    && install --directory --owner teacher /course
ENV PATH=/opt/autograder/bin:$PATH LANG=C.UTF-8

# Further libraries that the course's notebooks import, such as "seaborn statsmodels".
ARG LIBRARIES=""
COPY pyproject.toml README.md /source/
COPY autograder /source/autograder
COPY assignments /source/assignments
COPY reference /source/reference
RUN pip install --no-cache-dir /source ${LIBRARIES} && rm -rf /source

USER teacher
WORKDIR /course
VOLUME /course
EXPOSE 8000
# It refuses to start without --allow-http, which is for whoever publishes the port to say.
ENTRYPOINT ["autograder", "serve", "--host", "0.0.0.0"]

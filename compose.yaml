# `docker compose up` starts the course site on this computer. docs/serve.md has the guide.
name: autograder

services:
  course:
    build:
      context: .
      dockerfile: Containerfile
      args:
        LIBRARIES: ${AUTOGRADER_LIBRARIES:-}
    # The plain port is open to this computer alone, and to Caddy below.
    command: ["--allow-http"]
    ports: ["127.0.0.1:8000:8000"]
    environment:
      AUTOGRADER_URL: ${AUTOGRADER_URL:-http://localhost:8000}
    volumes: ["course:/course"]
    init: true
    restart: unless-stopped
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  # With `--profile https` and AUTOGRADER_URL=https://NAME, the class can come in.
  caddy:
    profiles: [https]
    image: caddy:2
    command: ["caddy", "reverse-proxy", "--from", "${AUTOGRADER_URL:-}", "--to", "course:8000"]
    ports: ["80:80", "443:443"]
    volumes: ["certificates:/data"]
    restart: unless-stopped

volumes:
  course:
  certificates:

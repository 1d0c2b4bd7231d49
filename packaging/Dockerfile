# Debian's nginx with brisk on. From the top of the source tree:
#
#     docker build -f packaging/Dockerfile -t brisk-nginx .
#     docker run -p 8443:443 -v "$PWD/tls:/etc/nginx/tls:ro" brisk-nginx
#
# tls/ holds server.crt and server.key. Without it, the container makes a self-signed pair.

FROM debian:bookworm-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends gcc make libc6-dev libssl-dev
COPY . /src
RUN make -C /src -j"$(nproc)" install DESTDIR=/staged

FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends nginx openssl \
    && rm -rf /var/lib/apt/lists/* \
    && ln -sf /dev/stdout /var/log/nginx/access.log \
    && ln -sf /dev/stderr /var/log/nginx/error.log \
    && sed -i '1i env OPENSSL_CONF;' /etc/nginx/nginx.conf

# Only the modules lie under /staged/usr/lib.
COPY --from=build /staged/usr/lib /usr/lib
COPY --from=build /staged/usr/local/lib/brisk/openssl.cnf /etc/brisk/openssl.cnf
COPY packaging/container/site.conf /etc/nginx/sites-available/default
COPY packaging/container/start.sh /usr/local/bin/brisk-start
COPY packaging/container/health.sh /usr/local/bin/brisk-health
ENV OPENSSL_CONF=/etc/brisk/openssl.cnf

EXPOSE 443
STOPSIGNAL SIGQUIT
HEALTHCHECK --interval=30s --timeout=10s CMD ["brisk-health", "127.0.0.1:443"]
ENTRYPOINT ["brisk-start"]
CMD ["nginx", "-g", "daemon off;"]

/* One non-blocking TLS 1.3 connection of the load client: a full handshake with the certificate
 * verified, one request, and a check of the answer. Any failure ends the program. */
#ifndef BRISK_E2E_CONNECTION_H
#define BRISK_E2E_CONNECTION_H

#include <netdb.h>
#include <poll.h>

#include <openssl/ssl.h>

#include "e2e/protocols.h"

typedef struct {
    protocol protocol;
    SSL_CTX *tls;
    struct addrinfo *address;
    const char *server_name; /* NULL to send none */
    char group[64];          /* as negotiated, the same on every connection; empty at first */
} target;

typedef struct {
    SSL *ssl;
    bool request_sent;
    size_t received;
    uint8_t answer[4096];
} connection;

/* The certificate must be for `name`, or for localhost if that is NULL. An empty `trusted` stands
 * for the system's authorities. */
void target_set_tls(target *to, const char *trusted, const char *group, const char *name);
void target_set_address(target *to, const char *host, const char *port);
void target_free(target *to);

void connection_open(const target *to, connection *link, struct pollfd *watch);

/* Goes as far as the socket allows. True once the right answer is in. */
bool connection_advance(target *to, connection *link, struct pollfd *watch);

/* Leaves the descriptor in `watch` negative. */
void connection_close(connection *link, struct pollfd *watch);

#endif

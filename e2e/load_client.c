/* Makes many TLS 1.3 connections to a loopback port, several at a time: a full handshake with the
 * certificate verified, one request, and a check of the answer. Stops at the first failure. */
#include <arpa/inet.h>
#include <err.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

#include <openssl/err.h>
#include <openssl/ssl.h>

#include "e2e/protocols.h"

enum { MAX_CONCURRENCY = 512, MAX_CONNECTIONS = 10000000, SILENCE_MS = 20000 };

typedef struct {
    const protocol *protocol;
    SSL_CTX *tls;
    uint16_t port;
} target;

typedef struct {
    SSL *ssl;
    bool request_sent;
    size_t received;
    uint8_t answer[1024];
} connection;

static _Noreturn void fail(const char *what)
{
    ERR_print_errors_fp(stderr);
    errx(1, "%s", what);
}

static long number(const char *text, const char *what, long maximum)
{
    char *end;
    long value = strtol(text, &end, 10);

    if (*end != '\0' || value < 1 || value > maximum)
        errx(2, "%s must be from 1 to %ld", what, maximum);
    return value;
}

static SSL_CTX *new_tls(const char *trusted, const char *group)
{
    SSL_CTX *tls = SSL_CTX_new(TLS_client_method());

    if (tls == NULL || !SSL_CTX_set_min_proto_version(tls, TLS1_3_VERSION) ||
        !X509_VERIFY_PARAM_set1_host(SSL_CTX_get0_param(tls), "localhost", 0))
        fail("cannot set up TLS");
    if (!SSL_CTX_load_verify_file(tls, trusted))
        fail("cannot read the trusted certificate");
    if (!SSL_CTX_set1_groups_list(tls, group))
        fail("this OpenSSL does not have the group");
    SSL_CTX_set_verify(tls, SSL_VERIFY_PEER, NULL);
    return tls;
}

static void open_connection(const target *to, connection *link, struct pollfd *watch)
{
    const struct sockaddr_in address = {
        .sin_family = AF_INET,
        .sin_port = htons(to->port),
        .sin_addr = {htonl(INADDR_LOOPBACK)},
    };
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0), on = 1;

    if (fd < 0 || setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) != 0 ||
        (connect(fd, (const struct sockaddr *)&address, sizeof address) != 0 &&
         errno != EINPROGRESS))
        err(1, "cannot connect to port %u", to->port);
    *link = (connection){.ssl = SSL_new(to->tls)};
    if (link->ssl == NULL || !SSL_set_fd(link->ssl, fd))
        fail("cannot start a TLS connection");
    SSL_set_connect_state(link->ssl);
    *watch = (struct pollfd){.fd = fd, .events = POLLOUT};
}

static void close_connection(connection *link, struct pollfd *watch)
{
    SSL_shutdown(link->ssl);
    ERR_clear_error();
    SSL_free(link->ssl);
    close(watch->fd);
    watch->fd = -1;
}

/* Goes as far as the socket allows. True once the right answer is in. */
static bool advance(const protocol *talk, connection *link, struct pollfd *watch)
{
    size_t moved;

    if (!link->request_sent)
        link->request_sent = SSL_write_ex(link->ssl, talk->request, talk->request_size, &moved);
    while (link->request_sent && SSL_read_ex(link->ssl, link->answer + link->received,
                                             sizeof link->answer - link->received, &moved)) {
        link->received += moved;
        answer_state state = talk->check(link->answer, link->received);
        if (state == ANSWER_RIGHT)
            return true;
        if (state == ANSWER_WRONG || link->received == sizeof link->answer)
            fail("wrong answer");
    }
    int reason = SSL_get_error(link->ssl, 0);
    if (reason != SSL_ERROR_WANT_READ && reason != SSL_ERROR_WANT_WRITE)
        fail(link->request_sent ? "the connection ended before the answer"
                                : "the handshake failed");
    watch->events = reason == SSL_ERROR_WANT_READ ? POLLIN : POLLOUT;
    return false;
}

static void run(const target *to, long total, long concurrency)
{
    static connection links[MAX_CONCURRENCY];
    static struct pollfd watches[MAX_CONCURRENCY];
    long started = 0, finished = 0, slots = concurrency < total ? concurrency : total;

    for (; started < slots; started++)
        open_connection(to, &links[started], &watches[started]);
    while (finished < total) {
        if (poll(watches, (nfds_t)slots, SILENCE_MS) <= 0)
            fail("the server stopped answering");
        for (long i = 0; i < slots; i++) {
            if (watches[i].revents == 0 || !advance(to->protocol, &links[i], &watches[i]))
                continue;
            close_connection(&links[i], &watches[i]);
            finished++;
            if (started < total) {
                open_connection(to, &links[i], &watches[i]);
                started++;
            }
        }
    }
}

int main(int argc, char **argv)
{
    if (argc != 7 || protocol_named(argv[1]) == NULL)
        errx(2, "usage: load-client http|dns PORT TRUSTED.crt GROUP CONNECTIONS CONCURRENCY");
    const target to = {
        .protocol = protocol_named(argv[1]),
        .port = (uint16_t)number(argv[2], "the port", UINT16_MAX),
        .tls = new_tls(argv[3], argv[4]),
    };

    (void)signal(SIGPIPE, SIG_IGN);
    run(&to, number(argv[5], "connections", MAX_CONNECTIONS),
        number(argv[6], "concurrency", MAX_CONCURRENCY));
    SSL_CTX_free(to.tls);
    return 0;
}

#include "e2e/connection.h"

#include <err.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <string.h>
#include <unistd.h>

#include <openssl/err.h>

static _Noreturn void fail(const char *what)
{
    ERR_print_errors_fp(stderr);
    errx(1, "%s", what);
}

void target_set_tls(target *to, const char *trusted, const char *group, const char *name)
{
    SSL_CTX *tls = to->tls = SSL_CTX_new(TLS_client_method());

    if (tls == NULL || !SSL_CTX_set_min_proto_version(tls, TLS1_3_VERSION))
        fail("cannot set up TLS");
    X509_VERIFY_PARAM *checks = SSL_CTX_get0_param(tls);
    if (name == NULL || !X509_VERIFY_PARAM_set1_ip_asc(checks, name)) {
        to->server_name = name;
        if (!X509_VERIFY_PARAM_set1_host(checks, name != NULL ? name : "localhost", 0))
            fail("cannot use the server's name");
    }
    if (!(*trusted != '\0' ? SSL_CTX_load_verify_locations(tls, trusted, NULL)
                           : SSL_CTX_set_default_verify_paths(tls)))
        fail("cannot read the trusted certificate");
    if (!SSL_CTX_set1_groups_list(tls, group))
        fail("this OpenSSL does not have the group");
    SSL_CTX_set_verify(tls, SSL_VERIFY_PEER, NULL);
}

void target_set_address(target *to, const char *host, const char *port)
{
    const struct addrinfo wanted = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    int problem = getaddrinfo(host, port, &wanted, &to->address);

    if (problem != 0)
        errx(1, "cannot find %s: %s", host, gai_strerror(problem));
}

void target_free(target *to)
{
    SSL_CTX_free(to->tls);
    freeaddrinfo(to->address);
}

static bool turn_on(int fd, int tcp_option)
{
    const int on = 1;
    return setsockopt(fd, IPPROTO_TCP, tcp_option, &on, sizeof on) == 0;
}

void connection_open(const target *to, connection *link, struct pollfd *watch)
{
    int fd = socket(to->address->ai_family, SOCK_STREAM | SOCK_NONBLOCK, 0);

    if (fd < 0 || !turn_on(fd, TCP_NODELAY) ||
        (connect(fd, to->address->ai_addr, to->address->ai_addrlen) != 0 && errno != EINPROGRESS))
        err(1, "cannot connect");
    link->request_sent = false;
    link->received = 0;
    link->ssl = SSL_new(to->tls);
    if (link->ssl == NULL || !SSL_set_fd(link->ssl, fd) ||
        (to->server_name != NULL && !SSL_set_tlsext_host_name(link->ssl, to->server_name)))
        fail("cannot start a TLS connection");
    SSL_set_connect_state(link->ssl);
    *watch = (struct pollfd){.fd = fd, .events = POLLOUT};
}

void connection_close(connection *link, struct pollfd *watch)
{
    SSL_shutdown(link->ssl);
    ERR_clear_error();
    SSL_free(link->ssl);
    close(watch->fd);
    watch->fd = -1;
}

static const char *negotiated_group(SSL *ssl)
{
#if OPENSSL_VERSION_MAJOR >= 3
    return SSL_group_to_name(ssl, (int)SSL_get_negotiated_group(ssl));
#else
    EVP_PKEY *share;

    if (!SSL_get_peer_tmp_key(ssl, &share))
        return NULL;
    int id = EVP_PKEY_id(share);
    if (id == EVP_PKEY_EC)
        id = EC_GROUP_get_curve_name(EC_KEY_get0_group(EVP_PKEY_get0_EC_KEY(share)));
    EVP_PKEY_free(share);
    return OBJ_nid2sn(id);
#endif
}

static void note_group(target *to, SSL *ssl)
{
    const char *group = negotiated_group(ssl);

    if (group == NULL)
        fail("the handshake used no known group");
    if (to->group[0] == '\0')
        (void)snprintf(to->group, sizeof to->group, "%s", group);
    if (strcmp(to->group, group) != 0)
        fail("the group changed between connections");
}

/* False if the socket is not ready or the connection has failed. */
static bool converse(const protocol *talk, connection *link)
{
    size_t moved;

    if (talk->request_size == 0)
        return SSL_do_handshake(link->ssl) == 1;
    if (!link->request_sent)
        link->request_sent = SSL_write_ex(link->ssl, talk->request, talk->request_size, &moved);
    while (link->request_sent && SSL_read_ex(link->ssl, link->answer + link->received,
                                             sizeof link->answer - link->received, &moved)) {
        link->received += moved;
        answer_state state = talk->check(talk, link->answer, link->received);
        if (state == ANSWER_RIGHT)
            return true;
        if (state == ANSWER_WRONG || link->received == sizeof link->answer)
            fail("wrong answer");
    }
    return false;
}

static _Noreturn void explain_failure(const connection *link, int system_error)
{
    long verdict = SSL_get_verify_result(link->ssl);

    if (verdict != X509_V_OK)
        warnx("the certificate was refused: %s", X509_verify_cert_error_string(verdict));
    if (system_error != 0)
        warnx("%s", strerror(system_error));
    fail(link->request_sent ? "the connection ended before the answer" : "the handshake failed");
}

bool connection_advance(target *to, connection *link, struct pollfd *watch)
{
    if (converse(&to->protocol, link)) {
        note_group(to, link->ssl);
        return true;
    }
    int system_error = errno, reason = SSL_get_error(link->ssl, 0);
    if (reason != SSL_ERROR_WANT_READ && reason != SSL_ERROR_WANT_WRITE)
        explain_failure(link, reason == SSL_ERROR_SYSCALL ? system_error : 0);
    /* unbound holds its answer back until its session tickets are acknowledged, and the kernel
     * would wait 40 ms to do that. */
    if (link->request_sent)
        (void)turn_on(watch->fd, TCP_QUICKACK);
    watch->events = reason == SSL_ERROR_WANT_READ ? POLLIN : POLLOUT;
    return false;
}

/* The answers expected by default are those of the examples in conf/. */
#include "e2e/protocols.h"

#include <arpa/inet.h>
#include <string.h>

enum { MAX_NAME = 254, MAX_LABEL = 63 };

static void append(protocol *out, const void *bytes, size_t size)
{
    memcpy(out->request + out->request_size, bytes, size);
    out->request_size += size;
}

static answer_state check_http(const protocol *self, const uint8_t *answer, size_t size)
{
    static const char status[] = "HTTP/1.1 200 ", body[] = "\r\n\r\nhello over TLSv1.3";

    (void)self;
    if (size >= strlen(status) && memcmp(answer, status, strlen(status)) != 0)
        return ANSWER_WRONG;
    return memmem(answer, size, body, strlen(body)) != NULL ? ANSWER_RIGHT : ANSWER_INCOMPLETE;
}

static answer_state check_dns(const protocol *self, const uint8_t *answer, size_t size)
{
    uint8_t data[6] = {0, 4}; /* an A record's end: a length, then the address */
    size_t records = self->request_size;

    if (size < 2 || size < 2 + ((size_t)answer[0] << 8 | answer[1]))
        return ANSWER_INCOMPLETE;
    /* Our id, a response, no error, and at least one record. */
    if (size <= records || memcmp(answer + 2, self->request + 2, 2) != 0 || answer[4] < 0x80 ||
        (answer[5] & 15) != 0 || (answer[8] | answer[9]) == 0)
        return ANSWER_WRONG;
    memcpy(data + 2, self->address, sizeof self->address);
    return !self->expects_address || memmem(answer + records, size - records, data, sizeof data)
               ? ANSWER_RIGHT
               : ANSWER_WRONG;
}

static const char *init_dns(protocol *out, const char *query, const char *address)
{
    static const char header[] = "\0\0"                    /* length, set below */
                                 "br\1\0\0\1\0\0\0\0\0\0"; /* id, flags, one question */
    static const uint8_t root_a_in[] = {0, 0, 1, 0, 1};

    if (strlen(query) > MAX_NAME)
        return "the name to query is too long";
    append(out, header, sizeof header - 1);
    do {
        uint8_t length = (uint8_t)strcspn(query, ".");

        if (length == 0 || length > MAX_LABEL)
            return "each label of the name to query must have 1 to 63 characters";
        append(out, &length, 1);
        append(out, query, length);
        query += length + (query[length] == '.');
    } while (*query != '\0');
    append(out, root_a_in, sizeof root_a_in);
    out->request[0] = (uint8_t)((out->request_size - 2) >> 8);
    out->request[1] = (uint8_t)(out->request_size - 2);

    out->check = check_dns;
    out->expects_address = address != NULL;
    if (address != NULL && inet_pton(AF_INET, address, out->address) != 1)
        return "the expected answer must be an IPv4 address";
    return NULL;
}

const char *protocol_init(protocol *out, const char *name, const char *query, const char *address)
{
    static const char http_request[] = "GET / HTTP/1.0\r\nHost: localhost\r\n\r\n";

    *out = (protocol){0};
    if (strcmp(name, "dns") == 0 && query != NULL)
        return init_dns(out, query, address);
    if (strcmp(name, "dns") == 0)
        return init_dns(out, "www.example.test", address != NULL ? address : "192.0.2.1");
    if (strcmp(name, "http") == 0) {
        append(out, http_request, sizeof http_request - 1);
        out->check = check_http;
        return NULL;
    }
    return strcmp(name, "tls") == 0 ? NULL : "the protocol must be tls, http or dns";
}

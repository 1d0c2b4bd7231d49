/* The expected answers are those of the examples in conf/. */
#include "e2e/protocols.h"

#include <string.h>

static const char http_request[] = "GET / HTTP/1.0\r\nHost: localhost\r\n\r\n";

static answer_state check_http(const uint8_t *answer, size_t size)
{
    static const char status[] = "HTTP/1.1 200 ", body[] = "\r\n\r\nhello over TLSv1.3";

    if (size >= strlen(status) && memcmp(answer, status, strlen(status)) != 0)
        return ANSWER_WRONG;
    return memmem(answer, size, body, strlen(body)) != NULL ? ANSWER_RIGHT : ANSWER_INCOMPLETE;
}

static const char dns_request[] = "\0\x22"                 /* length */
                                  "br\1\0\0\1\0\0\0\0\0\0" /* id, flags, one question */
                                  "\3www\7example\4test\0" /* name */
                                  "\0\1\0\1";              /* A, IN */

static answer_state check_dns(const uint8_t *answer, size_t size)
{
    static const uint8_t address[4] = {192, 0, 2, 1};

    if (size < 2 || size < 2 + ((size_t)answer[0] << 8 | answer[1]))
        return ANSWER_INCOMPLETE;
    /* Our id, no error, one record, and our address at its end. */
    return size > sizeof dns_request && memcmp(answer + 2, "br", 2) == 0 && (answer[5] & 15) == 0 &&
                   answer[9] == 1 && memcmp(answer + size - 4, address, 4) == 0
               ? ANSWER_RIGHT
               : ANSWER_WRONG;
}

const protocol *protocol_named(const char *name)
{
    static const protocol protocols[] = {
        {"http", http_request, sizeof http_request - 1, check_http},
        {"dns", dns_request, sizeof dns_request - 1, check_dns},
    };

    for (size_t i = 0; i < sizeof protocols / sizeof *protocols; i++)
        if (strcmp(name, protocols[i].name) == 0)
            return &protocols[i];
    return NULL;
}

/* Prints where the libcrypto that brisk is linked to looks for "modules", "engines" or its
 * "config". Asking the library itself needs neither pkg-config nor an `openssl` command, which may
 * be another's. */
#include <stdio.h>
#include <string.h>

#include <openssl/crypto.h>

/* As in `MODULESDIR: "/usr/lib/ossl-modules"`; without quotes if there is no such folder. */
static const char *description(const char *kind)
{
#ifdef OPENSSL_MODULES_DIR
    if (strcmp(kind, "modules") == 0)
        return OpenSSL_version(OPENSSL_MODULES_DIR);
#endif
#ifdef OPENSSL_ENGINES_DIR
    if (strcmp(kind, "engines") == 0)
        return OpenSSL_version(OPENSSL_ENGINES_DIR);
#endif
    return strcmp(kind, "config") == 0 ? OpenSSL_version(OPENSSL_DIR) : "";
}

int main(int argc, char **argv)
{
    const char *text = description(argc == 2 ? argv[1] : "");
    const char *opening = strchr(text, '"');
    const char *closing = strrchr(text, '"');

    if (opening == closing)
        return 1;
    return printf("%.*s\n", (int)(closing - opening - 1), opening + 1) < 0;
}

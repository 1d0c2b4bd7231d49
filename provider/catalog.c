#include "provider/catalog.h"

#include <pthread.h>

#include "provider/families.h"
#include "provider/keys/management.h"

static const offer *const families[] = {
    curve25519_offers, kem_offers, mldsa_offers, sm2_offers, kdf_offers, file_offers, NULL,
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name */
#define EACH_ROW(row)                                                      \
    for (const offer *const *family = families; *family != NULL; family++) \
        for (const offer *row = *family; row->kind != NULL; row++)
/* NOLINTEND(bugprone-macro-parentheses) */

static bool host_has(const provider *self, const offer *row)
{
    return row->type == NULL || self->host.version >= row->type->host_since;
}

void catalog_withdraw(provider *self, bool those_of_the_host)
{
    EACH_ROW (row)
        if (!row->is_companion && host_has(self, row) == those_of_the_host)
            runtime_withdraw(self->runtime, row->algorithm);
}

/* The host skips an OID that it knows. If another module races us to one, the name is there all
 * the same, so a failure is dropped. */
static void register_oid(const host *openssl, const key_type *type)
{
    openssl->set_error_mark(openssl->handle);
    if (openssl->create_object(openssl->handle, type->file->oid, type->file->object_name,
                               type->name) &&
        type->tls_signature.name != NULL)
        openssl->add_signature_id(openssl->handle, type->file->oid, "", type->file->oid);
    openssl->pop_error_to_mark(openssl->handle);
}

void catalog_register_oids(const provider *self)
{
    /* The table belongs to the process, and 3.0 has no lock for it. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

    /* The first look at that table reads the default configuration, which may load brisk again.
     * So that look, for an OID that every host knows, is made outside the lock. */
    self->host.create_object(self->host.handle, "2.5.4.3", "CN", "commonName");
    pthread_mutex_lock(&lock);
    EACH_ROW (row)
        if (row->kind == &key_management && row->type->file != NULL && !host_has(self, row) &&
            runtime_offers(self->runtime, row->algorithm))
            register_oid(&self->host, row->type);
    pthread_mutex_unlock(&lock);
}

bool catalog_has_own_group(unsigned code_point)
{
    EACH_ROW (row)
        if (row->type != NULL && row->type->tls_group.name != NULL &&
            row->type->tls_group.code_point == code_point)
            return true;
    return false;
}

/* Not at loading, since the default provider may come later in the configuration. */
const services *catalog_services(provider *self)
{
    if (self->services == NULL) {
        services *made = services_new(self, families);

        if (!atomic_compare_exchange_strong(&self->services, &(services *){NULL}, made))
            services_free(made);
    }
    return self->services;
}

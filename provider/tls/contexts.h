/* What brisk does to each TLS context that libssl makes. A `Groups` line cannot do this safely: it
 * would reach contexts that lack brisk, outlive the module, and overrule a later host or policy. */
#ifndef BRISK_PROVIDER_TLS_CONTEXTS_H
#define BRISK_PROVIDER_TLS_CONTEXTS_H

#include "provider/core/provider.h"

/* Starts to watch, if this instance has a reason to. libssl's configuration belongs to the process,
 * so the watch does too, and the module then stays loaded. */
void tls_watch_contexts(const provider *self);

#endif

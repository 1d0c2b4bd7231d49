/* What the provider offers: a row for each implementation. */
#ifndef BRISK_PROVIDER_CATALOG_H
#define BRISK_PROVIDER_CATALOG_H

#include "provider/provider.h"

/* Fills the provider's offers with the rows that its settings and its host call for, and teaches
 * the host any OIDs of theirs that it lacks. */
bool catalog_open(provider *self);
void catalog_close(provider *self);

#endif

#ifndef BRISK_RUNTIME_VERSION_H
#define BRISK_RUNTIME_VERSION_H

/* The one place that states the release; the Makefile reads it too. */
#define BRISK_VERSION "0.1.0"

#endif

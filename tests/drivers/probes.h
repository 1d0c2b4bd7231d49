/* Operations that reach inside a back end, and so are compiled with its flags. */
#ifndef BRISK_TESTS_PROBES_H
#define BRISK_TESTS_PROBES_H

#include "tests/drivers/requests.h"

typedef void probe(const request *asked);

extern probe *const lanes_probe_portable, *const lanes_probe_avx2, *const lanes_probe_avx512;
probe probe_layer_native, probe_layer_model, probe_sm2_lanes;

#endif

#include <openacc.h>

#if _OPENACC != 202506
#error "C files see _OPENACC too"
#endif

/* Doubles device data by way of a copy on the host, and gives the default queue. */
int doubled_in_c(int *device, int n) {
    int copy[4];
    acc_memcpy_from_device(copy, device, n * sizeof(int));
    for (int i = 0; i < n; i++) copy[i] *= 2;
    acc_memcpy_to_device_async(device, copy, n * sizeof(int), acc_async_noval);
    acc_wait_all();
    return acc_get_default_async();
}

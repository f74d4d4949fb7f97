// Discovery and pairing through bluetoothd, on the system bus. Links themselves need neither.
#ifndef MOTHERLAB_CUBES_BLUEZ_H
#define MOTHERLAB_CUBES_BLUEZ_H

#include "bluez_objects.h"
#include "motherlab/base/error.h"
#include "motherlab/base/loop.h"

struct bluez;

// `adapter` is a Bluetooth address, or null for the first adapter that is switched on.
struct bluez *bluez_open(struct loop *loop, const char *adapter, struct error *error);
void bluez_close(struct bluez *bluez);

// The radios in range or paired, as struct bluez_object. Free with g_array_unref.
GArray *bluez_scan(struct bluez *bluez, struct error *error);

// Does nothing if they are paired already, unless `afresh`, which first forgets the stored key.
bool bluez_pair(struct bluez *bluez, const char *radio, const char *pin, bool afresh,
                struct error *error);

#endif

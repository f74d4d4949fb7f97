// The adapters and devices that bluetoothd knows, from its answer to GetManagedObjects.
#ifndef MOTHERLAB_CUBES_BLUEZ_OBJECTS_H
#define MOTHERLAB_CUBES_BLUEZ_OBJECTS_H

#include <glib.h>
#include <systemd/sd-bus.h>

#define BLUEZ_ADAPTER "org.bluez.Adapter1"
#define BLUEZ_DEVICE "org.bluez.Device1"

enum { BLUEZ_TEXT_SIZE = 128 };

struct bluez_object {
    char path[BLUEZ_TEXT_SIZE];
    char adapter_path[BLUEZ_TEXT_SIZE]; // of a device; empty for an adapter
    char address[BLUEZ_TEXT_SIZE];
    char name[BLUEZ_TEXT_SIZE]; // chosen by the device, so not to be trusted
    bool powered, paired;
    // False for what has shown only Bluetooth Low Energy, and so has no RFCOMM. An HC-05 may show
    // nothing but its address until it is paired.
    bool may_be_classic;
    bool like_hm10; // it offers that module's serial service
};

// Of struct bluez_object. What cannot be read is left out.
GArray *bluez_objects_read(sd_bus_message *reply);

#endif

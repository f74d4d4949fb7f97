// The input as a JPEG or PNG file, and as raw pixels for the detector.
#include "motherlab/vision/detector.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    enum { RAW_WIDTH = 40, MOST_PIXELS = 1 << 19 };
    struct error error;
    struct picture picture = {};
    struct image image = {bytes, RAW_WIDTH, (int)(size / RAW_WIDTH), RAW_WIDTH};
    if (picture_decode(&picture, bytes, size, &error) && picture.capacity < MOST_PIXELS)
        image = picture.image;
    struct detector *detector = detector_new(DETECTOR_FAST, &error);
    struct pixel corners[2 * 3 * 4];
    detector_find(corners, detector, &image,
                  &(struct board_search){&(struct board){3, 4}, image_window(&image), 2});
    detector_free(detector);
    picture_clear(&picture);
    return 0;
}

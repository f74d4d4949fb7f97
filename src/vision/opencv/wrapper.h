// The calls into OpenCV, as the module exports them. No exception leaves it.
#ifndef MOTHERLAB_VISION_OPENCV_WRAPPER_H
#define MOTHERLAB_VISION_OPENCV_WRAPPER_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum opencv_finder {
    OPENCV_CLASSIC, // findChessboardCorners, then cornerSubPix in a window that suits the squares
    OPENCV_SECTOR,  // findChessboardCornersSB
};

// fx, fy, cx, cy, k1, k2, p1, p2, k3.
enum { OPENCV_LENS_TERMS = 9 };

struct opencv {
    // Takes packed rows of grey pixels. Writes x and y of each corner, in OpenCV's order.
    bool (*find_board)(float *corners, const uint8_t *pixels, int width, int height, int columns,
                       int rows, enum opencv_finder finder);
    // The same for up to `most` boards whose squares are about `square_px` wide, one after another.
    // Returns their number.
    int (*find_markers)(float *corners, int most, const uint8_t *pixels, int width, int height,
                        int columns, int rows, double square_px);
    // `model` has x, y and z of each of a flat board's corners, and `seen` has x and y of each
    // corner in each view.
    bool (*calibrate_lens)(double terms[OPENCV_LENS_TERMS], const float *model, const float *seen,
                           int corner_count, int view_count, int width, int height);
};

const struct opencv *motherlab_opencv(void);

#ifdef __cplusplus
}
#endif

#endif

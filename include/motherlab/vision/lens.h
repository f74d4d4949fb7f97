// The camera model, which is OpenCV's: a pinhole with five distortion terms.
//
// In a camera's frame x points right in the picture, y down and z ahead. Pixel centres are at whole
// numbers.
#ifndef MOTHERLAB_VISION_LENS_H
#define MOTHERLAB_VISION_LENS_H

#include "motherlab/base/transform.h"

struct pixel {
    double x, y;
};

struct lens {
    int width, height;
    double fx, fy, cx, cy; // in pixels
    double k1, k2, p1, p2, k3;
};

static inline double pixel_distance(struct pixel a, struct pixel b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

// False for a point behind the camera, or so far to the side that the model folds back. The pixel
// may lie outside the picture.
bool lens_project(struct pixel *pixel, const struct lens *lens, struct vec3 point);

// The gradients of that pixel's x and y with respect to the point.
void lens_slopes(struct vec3 slopes[2], const struct lens *lens, struct vec3 point);

// The point at z = 1 that is seen at a pixel.
struct vec3 lens_ray(const struct lens *lens, struct pixel pixel);

#endif

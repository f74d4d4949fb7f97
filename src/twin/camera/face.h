// A flat rectangle as one camera sees it, and how it is painted into a tile of the picture.
//
// Rays are points (x, y) of the plane z = 1 in the camera's frame. On them a rectangle's edges are
// straight whatever the lens, and each pixel's cover follows from its distance to those edges.
#ifndef MOTHERLAB_TWIN_CAMERA_FACE_H
#define MOTHERLAB_TWIN_CAMERA_FACE_H

#include "motherlab/vision/board.h"
#include "motherlab/vision/image.h"
#include "motherlab/vision/lens.h"

enum { TILE_SIDE = 16, TILE_PIXELS = TILE_SIDE * TILE_SIDE, FACE_EDGES = 4 };

struct tile {
    float x[TILE_PIXELS], y[TILE_PIXELS]; // each pixel's ray
    float shade[TILE_PIXELS];
    float nearness[TILE_PIXELS]; // 1 / z of what has been painted
};

// A function a x + b y + c of a ray.
struct ray_function {
    float a, b, c;
};

struct rectangle {
    struct transform pose; // in the camera's frame; it is seen from +z
    double width, height;
    double shade;
    const struct board *board; // printed on it, or null
};

struct face {
    struct window bounds; // in pixels; it may reach outside the picture
    double distance;
    float shade;
    struct ray_function edges[FACE_EDGES]; // from -1 to 1 across the blur, rising inwards
    struct ray_function nearness;
    // For a board: its coordinates in squares from the outer top left, each times the nearness.
    bool printed;
    struct ray_function coordinates[2];
    float squares[2];   // along each
    float sharpness[2]; // half-widths of the blur to a square
};

// False if it faces away, or lies outside what the lens can show.
bool face_project(struct face *face, const struct rectangle *rectangle, const struct lens *lens,
                  double blur_px);

// `corners` are the rays of the tile's four corners.
bool face_touches(const struct face *face, const struct pixel corners[4]);
void face_paint(struct tile *tile, const struct face *face);

#endif

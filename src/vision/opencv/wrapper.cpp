#include "wrapper.h"

#include <algorithm>
#include <cstring>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

namespace
{

using Corners = std::vector<cv::Point2f>;

// The customary half-width of 11 pixels would take in the neighbouring corners of a small board.
int half_window(const Corners &corners, size_t columns)
{
    double shortest = INFINITY;
    for (size_t i = 0; i < corners.size(); i++) {
        if (i % columns > 0)
            shortest = std::min(shortest, cv::norm(corners[i] - corners[i - 1]));
        if (i >= columns)
            shortest = std::min(shortest, cv::norm(corners[i] - corners[i - columns]));
    }
    return std::clamp(static_cast<int>(0.45 * shortest), 2, 11);
}

// Looks in `pattern`, and refines in `image`; they may be one.
bool find_classic(Corners &corners, const cv::Mat &pattern, const cv::Mat &image, cv::Size size,
                  int flags)
{
    if (!cv::findChessboardCorners(pattern, size, corners, flags))
        return false;
    int half = half_window(corners, static_cast<size_t>(size.width));
    cv::cornerSubPix(image, corners, {half, half}, {-1, -1},
                     {cv::TermCriteria::EPS | cv::TermCriteria::COUNT, 30, 0.001});
    return true;
}

bool find_board(float *corners, const uint8_t *pixels, int width, int height, int columns, int rows,
                opencv_finder finder)
{
    try {
        const cv::Mat image(height, width, CV_8UC1, const_cast<uint8_t *>(pixels));
        Corners found;
        if (finder == OPENCV_CLASSIC
                ? !find_classic(found, image, image, {columns, rows},
                                cv::CALIB_CB_ADAPTIVE_THRESH | cv::CALIB_CB_NORMALIZE_IMAGE)
                : !cv::findChessboardCornersSB(image, {columns, rows}, found))
            return false;
        std::memcpy(corners, found.data(), found.size() * sizeof found[0]);
        return true;
    } catch (const std::exception &) {
        return false;
    }
}

// How much darker each pixel is than the paper round it.
cv::Mat darkness(const cv::Mat &image, double square_px)
{
    int side = static_cast<int>(2 * square_px) | 1;
    cv::Mat result;
    cv::morphologyEx(image, result, cv::MORPH_BLACKHAT, cv::Mat::ones(side, side, CV_8U));
    return result;
}

// The finder misses small squares and is slowed by noise, so it is shown a two-tone enlargement.
bool find_in_crop(Corners &corners, const cv::Mat &image, cv::Rect crop, cv::Size size,
                  double square_px)
{
    constexpr double easy_square_px = 30;
    const auto scale = static_cast<float>(std::max(1.0, easy_square_px / square_px));
    cv::Mat enlarged;
    cv::Mat pattern;
    cv::resize(image(crop), enlarged, {}, scale, scale, cv::INTER_CUBIC);
    cv::threshold(darkness(enlarged, square_px * scale), pattern, 0, UINT8_MAX,
                  cv::THRESH_BINARY_INV | cv::THRESH_OTSU);
    if (!find_classic(corners, pattern, enlarged, size, 0))
        return false;
    const cv::Point2f half(0.5F, 0.5F);
    for (cv::Point2f &corner : corners)
        corner = (corner + half) / scale - half + cv::Point2f(crop.tl());
    return true;
}

// The edge of the printed pattern, with a little to spare.
std::vector<cv::Point> outline(const Corners &corners, cv::Size size)
{
    constexpr float reach = 1.25F; // in squares, from the outermost corners
    const auto right = static_cast<float>(size.width - 1);
    const auto bottom = static_cast<float>(size.height - 1);
    const auto columns = static_cast<size_t>(size.width);
    const cv::Mat placing =
        cv::getPerspectiveTransform(Corners{{0, 0}, {right, 0}, {right, bottom}, {0, bottom}},
                                    Corners{corners.front(), corners[columns - 1], corners.back(),
                                            corners[corners.size() - columns]});
    Corners edge{{-reach, -reach},
                 {right + reach, -reach},
                 {right + reach, bottom + reach},
                 {-reach, bottom + reach}};
    cv::perspectiveTransform(edge, edge, placing);
    return {edge.begin(), edge.end()};
}

// The finder sees one board at a time, and takes seconds to give up on a large empty picture. So it
// looks only where ink is dense, and each board is painted out once it has been found.
int find_markers(float *corners, int most, const uint8_t *pixels, int width, int height,
                 int columns, int rows, double square_px)
{
    constexpr double least_darkness = 30;
    constexpr double least_density = 0.25 * UINT8_MAX;
    const int core = static_cast<int>(square_px * std::min(columns, rows)) + 1;
    const int reach = static_cast<int>(square_px * (std::max(columns, rows) + 3));
    int count = 0;
    try {
        cv::Mat image = cv::Mat(height, width, CV_8UC1, const_cast<uint8_t *>(pixels)).clone();
        cv::Mat ink = darkness(image, square_px) > least_darkness;
        for (int tries = 0; tries < most; tries++) {
            cv::Mat density;
            double densest = 0;
            cv::Point centre;
            cv::blur(ink, density, {core, core}, {-1, -1}, cv::BORDER_CONSTANT);
            cv::minMaxLoc(density, nullptr, &densest, nullptr, &centre);
            if (densest < least_density)
                break;
            const cv::Rect crop =
                cv::Rect(centre.x - reach, centre.y - reach, 2 * reach, 2 * reach) &
                cv::Rect(0, 0, width, height);
            Corners found;
            if (!find_in_crop(found, image, crop, {columns, rows}, square_px)) {
                cv::circle(ink, centre, core, 0, cv::FILLED);
                continue;
            }
            cv::fillConvexPoly(image, outline(found, {columns, rows}), cv::mean(image(crop)));
            cv::fillConvexPoly(ink, outline(found, {columns, rows}), 0);
            std::memcpy(corners + 2 * columns * rows * count++, found.data(),
                        found.size() * sizeof found[0]);
        }
    } catch (const std::exception &) {
        return 0;
    }
    return count;
}

bool calibrate_lens(double terms[OPENCV_LENS_TERMS], const float *model, const float *seen,
                    int corner_count, int view_count, int width, int height)
{
    try {
        const cv::Mat board(corner_count, 1, CV_32FC3, const_cast<float *>(model));
        const cv::Mat all(view_count, corner_count, CV_32FC2, const_cast<float *>(seen));
        std::vector<cv::Mat> boards(static_cast<size_t>(view_count), board);
        std::vector<cv::Mat> views;
        views.reserve(boards.size());
        for (int view = 0; view < view_count; view++)
            views.push_back(all.row(view));
        cv::Mat_<double> matrix;
        cv::Mat_<double> distortion;
        cv::calibrateCamera(boards, views, {width, height}, matrix, distortion, cv::noArray(),
                            cv::noArray(), cv::CALIB_USE_LU);
        const double pinhole[] = {matrix(0, 0), matrix(1, 1), matrix(0, 2), matrix(1, 2)};
        std::copy(distortion.begin(), distortion.end(), std::ranges::copy(pinhole, terms).out);
        return cv::checkRange(matrix) && cv::checkRange(distortion);
    } catch (const std::exception &) {
        return false;
    }
}

} // namespace

const opencv *motherlab_opencv(void)
{
    static const opencv calls = {find_board, find_markers, calibrate_lens};
    cv::setNumThreads(0); // the caller's worker is the only thread
    return &calls;
}

#include "core/trig.h"

#include <sleef.h>

#include <algorithm>

namespace welter::trig {

double sin(double radians) { return Sleef_cinz_sind1_u10purec(radians); }
double cos(double radians) { return Sleef_cinz_cosd1_u10purec(radians); }
double atan2(double y, double x) { return Sleef_cinz_atan2d1_u10purec(y, x); }
double acos(double cosine) { return Sleef_cinz_acosd1_u10purec(std::clamp(cosine, -1.0, 1.0)); }

}  // namespace welter::trig

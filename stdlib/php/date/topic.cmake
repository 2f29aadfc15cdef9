minphp_uses()

# cctz as Abseil ships it. Debian's own libcctz has no static archive, and loading it adds 0.8 ms to every start.
minphp_link_library(minphp_stdlib HEADER absl/time/time.h NAMES absl_time)
minphp_link_library(minphp_stdlib HEADER absl/time/civil_time.h NAMES absl_time_zone)
minphp_link_library(minphp_stdlib HEADER absl/numeric/int128.h NAMES absl_int128)

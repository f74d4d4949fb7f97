motherlab_library(daemon LIBRARIES motherlab_campaign motherlab_report PkgConfig::microhttpd
                                   PkgConfig::curl PkgConfig::systemd)

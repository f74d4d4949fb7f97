// When and why a campaign will stop.
#ifndef MOTHERLAB_CAMPAIGN_FORECAST_H
#define MOTHERLAB_CAMPAIGN_FORECAST_H

#include "motherlab/campaign/check.h"

// `attended` says that a simulated operator refills the tray.
struct campaign_forecast forecast_make(const struct campaign *campaign, struct rig_forecast supply,
                                       bool attended, double free_bytes);

// Whether the campaign ends before its batteries do, so as to confirm its finalists.
bool forecast_minds_batteries(const struct campaign *campaign);
// When such a campaign ends, if the batteries would be flat that long after its start.
double forecast_deadline_s(double flat_s);

#endif

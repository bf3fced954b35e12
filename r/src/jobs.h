/* What R can ask for. Each comment names the fields of the request that the job reads. */
#ifndef ICALIB_JOBS_H
#define ICALIB_JOBS_H

#include "call.h"

/* The library's lists. */
r_job job_tables;

/* These give a model's bytes, with what the library says of it. */
r_job job_fit;    /* stages, names, the rows; the model is the base */
r_job job_refit;  /* model, names, the rows */
r_job job_import; /* center, unmixing, mixing, names */
r_job job_load;   /* path */

r_job job_save; /* model, path, metadata */

/* These read the model and the rows, and give a matrix. */
r_job job_sources;      /* cluster */
r_job job_centered;     /* center, in place of a model */
r_job job_rebuild;      /* cluster; x holds the sources */
r_job job_remove;       /* cluster, components */
r_job job_response;     /* cluster, or none for the blend */
r_job job_correlations; /* cluster */
r_job job_information;  /* cluster; it gives one number */
r_job job_memberships;
r_job job_likelihood;

#endif

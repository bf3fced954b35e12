#include "verbs/progress.h"

#include <stdio.h>
#include <unistd.h>

/* A fit that ends sooner than this needs no bar. */
constexpr int FIRST_DELAY = 500 * G_TIME_SPAN_MILLISECOND;
constexpr int LATER_DELAY = 100 * G_TIME_SPAN_MILLISECOND;
constexpr int BAR_WIDTH = 30;
constexpr int LINE_WIDTH = 72;

static int draw(void *user, const ica_progress *progress)
{
    progress_bar *bar = user;
    gint64 now = g_get_monotonic_time();
    if (now < bar->next_draw)
        return 0;
    *bar = (progress_bar){now + LATER_DELAY, true};
    g_autofree char *done = g_strnfill((gsize)(progress->fraction * BAR_WIDTH), '#');
    (void)fprintf(stderr, "\r%-13s [%-*s] %3.0f%%  iteration %-6" G_GINT64_FORMAT, progress->stage,
                  BAR_WIDTH, done, 100 * progress->fraction, progress->iteration);
    return 0;
}

void progress_begin(progress_bar *bar, ica_ctx *ctx)
{
    *bar = (progress_bar){g_get_monotonic_time() + FIRST_DELAY, false};
    if (isatty(STDERR_FILENO))
        ica_ctx_set_progress(ctx, draw, bar);
}

void progress_end(progress_bar *bar, ica_ctx *ctx)
{
    ica_ctx_set_progress(ctx, nullptr, nullptr);
    if (bar->drawn)
        (void)fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
}

/* Any bytes give rows or a message. The first two bytes choose the flags. */
#include "read_as_text.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size < 2)
        return 0;
    read_flags flags = {.drop = bytes[0] & 1,
                        .ignore = bytes[0] & 2 ? "1" : nullptr,
                        .categorical = bytes[0] & 4 ? "2" : nullptr,
                        .weights = bytes[0] & 8 ? "3" : nullptr,
                        .header_line = (bytes[0] >> 4 & 3) - (bytes[0] >> 6 & 1),
                        .na = bytes[1] & 1 ? "-9" : nullptr,
                        .as_is = bytes[1] & 2,
                        .footer_lines = (bytes[1] >> 2 & 3) - 1,
                        .rule = (bytes[1] >> 4 & 3) % 3,
                        .mark = (bytes[1] >> 6) % 3,
                        .encoding = bytes[0] & 128 ? "UTF-16" : nullptr};
    g_free(read_as_text((const char *)bytes + 2, size - 2, flags));
    return 0;
}

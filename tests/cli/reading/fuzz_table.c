/* Any bytes give rows or a message. The first byte chooses the flags. */
#include "read_as_text.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size == 0)
        return 0;
    read_flags flags = {.drop = bytes[0] & 1,
                        .ignore = bytes[0] & 2 ? "1" : nullptr,
                        .categorical = bytes[0] & 4 ? "2" : nullptr,
                        .weights = bytes[0] & 8 ? "3" : nullptr,
                        .header_line = (bytes[0] >> 4 & 3) - (bytes[0] >> 6 & 1),
                        .encoding = bytes[0] & 128 ? "UTF-16" : nullptr};
    g_free(read_as_text((const char *)bytes + 1, size - 1, flags));
    return 0;
}

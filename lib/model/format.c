#include "model/format.h"

/* As in PNG, the odd bytes show whether a transfer has treated the file as text. */
const char icai_signature[] = "\211ICA\r\n\032\n";

uint32_t icai_checksum(const unsigned char *bytes, int64_t size)
{
    uint32_t table[256], crc = UINT32_MAX;
    for (uint32_t i = 0; i < 256; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[i] = (table[i] >> 1) ^ (table[i] & 1 ? 0xEDB88320U : 0);
    }
    for (int64_t i = 0; i < size; i++)
        crc = table[(crc ^ bytes[i]) & 0xFF] ^ (crc >> 8);
    return ~crc;
}

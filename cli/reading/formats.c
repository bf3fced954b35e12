#include "reading/formats.h"

#include <sndfile.h>
#include <string.h>

#define TABLE(extensions, separator) {FORMAT_TABLE, extensions, "a table", .detail = (separator)}
#define AUDIO(extensions, magic, container)                                                        \
    {FORMAT_AUDIO,                                                                                 \
     extensions,                                                                                   \
     "a recording",                                                                                \
     magic,                                                                                        \
     "give it as an uncompressed file with its format's extension",                                \
     container}
#define OTHER(extensions, title, magic, advice) {FORMAT_OTHER, extensions, title, magic, advice, 0}
#define BY_PANDAS(reader)                                                                          \
    "convert it with pandas." reader "(FILE).to_csv(\"data.csv\", index=False)"

static const char save_sheet[] = "save the sheet as CSV UTF-8";
static const char unpack[] = "unpack it, or pipe it in as -";
static const char export[] = "export the table as CSV";

/* Where formats share a magic number, as those that are ZIP archives do, the first is the guess. */
static const cli_format formats[] = {
    TABLE("csv txt", ','),
    TABLE("tsv tab", '\t'),
    AUDIO("wav", "RIFF", SF_FORMAT_WAV),
    AUDIO("flac", "fLaC", SF_FORMAT_FLAC),
    AUDIO("aiff aif", nullptr, SF_FORMAT_AIFF),
    AUDIO("caf", nullptr, SF_FORMAT_CAF),
    AUDIO("w64", nullptr, SF_FORMAT_W64),
    AUDIO("rf64", nullptr, SF_FORMAT_RF64),
    AUDIO("au", nullptr, SF_FORMAT_AU),
    AUDIO("ogg opus", "OggS", SF_FORMAT_OGG),
    AUDIO("mp3", nullptr, SF_FORMAT_MPEG),
    {FORMAT_EDF, "edf", "an EDF recording", "0       X ", "unpack it, and name it .edf", 0},
    {FORMAT_EDF, "bdf", "a BDF recording", "\377BIOSEMI", "unpack it, and name it .bdf", 0},
    OTHER("zip", "a ZIP archive or an Excel workbook", "PK\3\4", "unpack it, or save it as CSV"),
    OTHER("xlsx xlsm xlsb", "an Excel workbook", "PK\3\4", save_sheet),
    OTHER("ods numbers", "a spreadsheet", "PK\3\4", save_sheet),
    OTHER("xls", "an Excel workbook", "\xd0\xcf\x11\xe0", save_sheet),
    OTHER("npy", "a NumPy array", "\x93NUMPY",
          "convert it with numpy.savetxt(\"data.txt\", numpy.load(FILE))"),
    OTHER("npz", "a NumPy archive", "PK\3\4", "write one of its arrays with numpy.savetxt"),
    OTHER("parquet pq", "a Parquet file", "PAR1\x15", BY_PANDAS("read_parquet")),
    OTHER("feather arrow", "an Arrow file", "ARROW1", BY_PANDAS("read_feather")),
    OTHER("pkl pickle", "a Python pickle", nullptr, export),
    OTHER("json jsonl", "JSON", "[{\"", BY_PANDAS("read_json")),
    OTHER("dta", "a Stata file", "<stata_dta>", BY_PANDAS("read_stata")),
    OTHER("sav", "an SPSS file", "$FL2", export),
    OTHER("sas7bdat", "a SAS file", nullptr, export),
    OTHER("rds rda rdata", "an R data file", nullptr, "convert it with write.csv"),
    OTHER("mat", "a MATLAB file", "MATLAB 5.0 MAT", "convert it with writematrix"),
    OTHER("h5 hdf5 nc", "an HDF5 or netCDF file", "\x89HDF", export),
    OTHER("sqlite db", "a database", "SQLite format 3", export),
    OTHER("set fdt fif vhdr eeg gdf", "an EEG format other than EDF and BDF", nullptr,
          "export it as EDF, or use icalib.mne in Python"),
    OTHER("m4a mp4 aac wma webm", "a recording that libsndfile lacks", nullptr,
          "convert it with ffmpeg -i FILE data.wav"),
    OTHER("bz2", "compressed by bzip2", "BZh91AY", unpack),
    OTHER("xz", "compressed by xz", "\3757zXZ", unpack),
    OTHER("zst", "compressed by Zstandard", "\x28\xb5\x2f\xfd", unpack),
    OTHER("tar tgz 7z rar", "an archive", nullptr, unpack),
    OTHER("xml html htm", "XML or HTML", "<?xml", export),
    OTHER("pdf docx md tex png jpg svg", "a document or a picture", "%PDF-", export),
    OTHER("ica", "a model", nullptr, "give the data after it, as in ica apply MODEL DATA"),
};

bool names_gzip(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && g_ascii_strcasecmp(extension, ".gz") == 0;
}

const cli_format *format_named(const char *path)
{
    g_autofree char *name =
        g_ascii_strdown(path, (gssize)(strlen(path) - (names_gzip(path) ? strlen(".gz") : 0)));
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && i < G_N_ELEMENTS(formats); i++) {
        g_auto(GStrv) extensions = g_strsplit(formats[i].extensions, " ", -1);
        if (g_strv_contains((const char *const *)extensions, dot + 1))
            return &formats[i];
    }
    return nullptr;
}

static bool has_magic(const cli_format *format, const char *bytes, size_t size)
{
    return format && format->magic && size >= strlen(format->magic) &&
           memcmp(bytes, format->magic, strlen(format->magic)) == 0;
}

bool format_check_text(const char *path, const char *bytes, size_t size, GError **error)
{
    /* A name alone proves nothing: many programs export plain text as .xls. */
    const cli_format *format = format_named(path);
    bool binary = memchr(bytes, '\0', MIN(size, MAX_CELL_BYTES));
    bool markup = size > 0 && strchr("[{<", *bytes);
    if (!has_magic(format, bytes, size)) {
        if (!format || format->kind == FORMAT_TABLE || !(binary || markup))
            format = nullptr;
        for (size_t i = G_N_ELEMENTS(formats); i-- > 0;)
            if (has_magic(&formats[i], bytes, size) && (binary || formats[i].kind == FORMAT_OTHER))
                format = &formats[i];
    }
    return !format || FAIL(error, EXIT_DATA, "this is %s, not a table in text; %s", format->title,
                           format->advice);
}

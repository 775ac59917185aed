// hivemask's C ABI. Generated from src/abi by `make header`.
//
// Ownership: what you pass in stays yours, and is read only during the call. What you get back
//   stays the library's. An hm_call lives until hm_free, and an hm_result until the next
//   hm_evaluate or hm_free of its call. Arrow's arrays are handed over: see hm_arrow_evaluate.
// Errors: a function that can fail returns HM_OK or an HM_ERROR_ code, and hm_last_error then has
//   the message. No message holds a value or a key. Bad data is never an error.
// Panics: none crosses this boundary. One is reported as HM_ERROR_INTERNAL.
// Threads: one thread at a time may use an hm_call. Different calls share no lock.
// Text: UTF-8. Names, options and paths end in a NUL; values do not, and may hold any bytes.

#ifndef HIVEMASK_H
#define HIVEMASK_H

#include <stddef.h>
#include <stdint.h>

// Arrow's C data interface defines these.
struct ArrowSchema;
struct ArrowArray;

// A flag: doubles are as data frames have them. NaN is NULL, and a whole number below 10^15 means
// that number. A function that makes tokens or hashes refuses a larger one, which has lost digits.
#define HM_FRAME_FLOATS 1

// A flag: go on although a rule for JSON matches nothing in the first rows, and a member has a
// near name.
#define HM_ALLOW_UNMATCHED 2

// A flag: go on although a rule turns more than 20 different values into NULL.
#define HM_ALLOW_LOST_VALUES 4

#define HM_OK 0

// A function, an option or a rule is written wrongly.
#define HM_ERROR_CALL 1

// A key or a database is missing, unreadable or damaged.
#define HM_ERROR_SETUP 2

// A pointer is null, or a batch is malformed or past a limit.
#define HM_ERROR_INPUT 3

// A fault in the library.
#define HM_ERROR_INTERNAL 4

// From a callback: there is no such path.
#define HM_NOT_FOUND 5

// Bytes, with offsets.
#define HM_TEXT 0

// Input only: an `int64_t` a row.
#define HM_INT64 1

// Input only: an `int32_t` a row, counting days since 1970-01-01.
#define HM_DATE32 2

// Output only: like text, each value being one byte, 0 or 1.
#define HM_BOOLEAN 3

// A function or rules, bound to the type of the arrays that they will get.
typedef struct hm_arrow_call hm_arrow_call;

// A function with its constants, keys and databases in place.
typedef struct hm_call hm_call;

typedef struct hm_file {
  const char *uri;
  uint64_t size;
  // The time of the last change, in any unit.
  int64_t modified;
} hm_file;

// Where `hm_bind` finds keys and IP databases. Any member may be null.
//
// A callback returns `HM_OK`, `HM_NOT_FOUND`, or anything else for a failure. What it points to
// must stay valid until the next callback, or until `hm_bind` returns.
typedef struct hm_site {
  // The folder that holds `keys/` and `ip/`. The default is `/apps/hivemask`.
  const char *home;
  // The local path of `share/ip2region.xdb`, used when the home has no `ip/`.
  const char *built_in_database;
  // Handed to the callbacks. Give both of them, or neither to read local files.
  void *context;
  // Describes a file, or the files directly in a folder.
  int32_t (*list)(void *context, const char *path, const struct hm_file **files, size_t *count);
  // Gives a file's bytes, of which at most `limit` are used.
  int32_t (*read)(void *context,
                  const char *path,
                  uint64_t limit,
                  const uint8_t **bytes,
                  size_t *size);
} hm_site;

// One column, laid out as Arrow does.
typedef struct hm_column {
  // `HM_TEXT`, `HM_INT64`, `HM_DATE32` or `HM_BOOLEAN`.
  int32_t kind;
  size_t rows;
  const void *data;
  // The size of `data` in bytes.
  size_t data_size;
  // `rows + 1` ascending positions in `data`. Not read for numbers and dates.
  const int32_t *offsets;
  // A bit a row, from the lowest bit up, 0 for NULL. Null if no row is NULL.
  const uint8_t *validity;
} hm_column;

typedef struct hm_result {
  size_t column_count;
  const struct hm_column *columns;
  const char *const *column_names;
  // For a table function, input `i` gave the rows from `row_offsets[i]` up to
  // `row_offsets[i + 1]`. Otherwise null, and each input gave one row.
  const int32_t *row_offsets;
  // How many inputs a table function could not read.
  size_t skipped;
} hm_result;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The release, such as `1.2.3`.
const char *hm_version(void);

// Every function with its parameters, description and examples, as a JSON array.
const char *hm_describe(void);

// Makes a call ready for batches, reading its keys and databases now. `options` are the
// constants that follow the columns in SQL, numbers in decimal. `site` may be null.
int32_t hm_bind(const char *name,
                const char *const *options,
                size_t option_count,
                const struct hm_site *site,
                struct hm_call **call);

// Evaluates a batch. A function that takes no value gives its result for each row of `input`.
// `input` must not point into a result of the same call.
int32_t hm_evaluate(struct hm_call *call, const struct hm_column *input, struct hm_result *result);

// The same for a function of several columns, such as `shift_date`. All have as many rows.
int32_t hm_evaluate_columns(struct hm_call *call,
                            const struct hm_column *inputs,
                            size_t input_count,
                            struct hm_result *result);

// Frees a call and its result. Null is ignored.
void hm_free(struct hm_call *call);

// Like `hm_bind`. `schema` is that of the function's column, or of a struct of its columns.
// `flags` is 0 or `HM_FRAME_FLOATS`.
int32_t hm_arrow_bind(const char *name,
                      const char *const *options,
                      size_t option_count,
                      const struct ArrowSchema *schema,
                      uint32_t flags,
                      const struct hm_site *site,
                      struct hm_arrow_call **call);

// The same for a rule list, over a struct of a table's columns. Its result is such a struct too.
// It also takes the flags `HM_ALLOW_UNMATCHED` and `HM_ALLOW_LOST_VALUES`.
int32_t hm_arrow_bind_rules(const char *rules,
                            const struct ArrowSchema *schema,
                            uint32_t flags,
                            const struct hm_site *site,
                            struct hm_arrow_call **call);

// Evaluates an array of any length, which has the type that the call was bound to. It takes over
// `input`, even if it fails. The result is yours to release, and outlives the call. A table
// function gives a list of structs for each row.
int32_t hm_arrow_evaluate(struct hm_arrow_call *call,
                          struct ArrowArray *input,
                          struct ArrowSchema *result_schema,
                          struct ArrowArray *result);

// Frees a call. Null is ignored.
void hm_arrow_free(struct hm_arrow_call *call);

// Says what rules make of a struct of a table's columns, and reads no key. `json` gets an array,
// valid until this thread next calls this. For each column of the result it has the `name`, the
// index of the source's column if it is `kept` as it is, and its expression in `spark_sql`.
int32_t hm_arrow_project(const char *rules, const struct ArrowSchema *schema, const char **json);

// The message of this thread's last failure, valid until its next one. Empty if there was none.
const char *hm_last_error(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* HIVEMASK_H */

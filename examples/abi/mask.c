// Masks three phone numbers, one of them NULL, in one batch.
//
//   cc mask.c -I hivemask/include -L hivemask/lib -lhivemask -Wl,-rpath,"$PWD/hivemask/lib"
#include <hivemask.h>
#include <stdio.h>

int main(void) {
  const char data[] = "13428282152+86 199-1234-5678";
  const int32_t offsets[] = {0, 11, 11, 28};
  const uint8_t validity[] = {0x5};
  const hm_column phones = {HM_TEXT, 3, data, sizeof data - 1, offsets, validity};

  hm_call *call;
  hm_result result;
  if (hm_bind("mask_phone", NULL, 0, NULL, &call) != HM_OK ||
      hm_evaluate(call, &phones, &result) != HM_OK) {
    fprintf(stderr, "%s\n", hm_last_error());
    hm_free(call);
    return 1;
  }

  const hm_column *masked = &result.columns[0];
  for (size_t row = 0; row < masked->rows; row++) {
    const int32_t start = masked->offsets[row];
    if (masked->validity && !(masked->validity[row / 8] >> row % 8 & 1)) {
      puts("NULL");
    } else {
      printf("%.*s\n", masked->offsets[row + 1] - start, (const char *)masked->data + start);
    }
  }
  hm_free(call);
  return 0;
}

// A plugin for QEMU 7 that counts the instructions that a program executes. When the
// program ends, it logs a count and a function's name for each block that QEMU translated.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// These are from qemu-plugin.h, which Debian does not ship.
int qemu_plugin_version = 1;
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t id, void *tb));
void qemu_plugin_register_vcpu_tb_exec_cb(void *tb, void (*)(unsigned cpu, void *data), int flags, void *data);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*)(uint64_t id, void *data), void *data);
size_t qemu_plugin_tb_n_insns(const void *tb);
void *qemu_plugin_tb_get_insn(const void *tb, size_t index);
const char *qemu_plugin_insn_symbol(const void *instruction);
void qemu_plugin_outs(const char *text);

static struct block {
  uint64_t instructions, runs;
  const char *function;
  struct block *next;
} *blocks;

static void executed(unsigned cpu, void *block) { __atomic_fetch_add(&((struct block *)block)->runs, 1, __ATOMIC_RELAXED); }

static void translated(uint64_t id, void *tb) {
  struct block *b = calloc(1, sizeof *b);
  b->instructions = qemu_plugin_tb_n_insns(tb);
  b->function = qemu_plugin_insn_symbol(qemu_plugin_tb_get_insn(tb, 0));
  b->next = __atomic_exchange_n(&blocks, b, __ATOMIC_SEQ_CST);
  qemu_plugin_register_vcpu_tb_exec_cb(tb, executed, 0, b);
}

static void ended(uint64_t id, void *data) {
  for (struct block *b = blocks; b; b = b->next) {
    char line[256];
    snprintf(line, sizeof line, "%" PRIu64 "\t%.200s\n", b->instructions * b->runs, b->function ? b->function : "?");
    qemu_plugin_outs(line);
  }
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
  qemu_plugin_register_vcpu_tb_trans_cb(id, translated);
  qemu_plugin_register_atexit_cb(id, ended, NULL);
  return 0;
}

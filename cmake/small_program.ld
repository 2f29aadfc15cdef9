/* No C++ exception is caught across the VM or the library, so the CLI does without their unwind tables, a tenth of its
   size. The libraries for hosts keep theirs. */
SECTIONS {
  /DISCARD/ : { *libminphp_vm.a:(.eh_frame .gcc_except_table*) *libminphp_stdlib.a:(.eh_frame .gcc_except_table*) }
}
INSERT BEFORE .text;

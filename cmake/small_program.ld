/* No C++ exception is caught across the VM or the library, so the CLI does without their unwind tables, a tenth of its
   size. The libraries for hosts keep theirs. */
SECTIONS {
  /DISCARD/ : { *libminphp_vm.a:(.eh_frame) *libminphp_stdlib.a:(.eh_frame) }
}
INSERT BEFORE .text;

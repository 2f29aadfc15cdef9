# What the tests need in a cross-build, where the kernel cannot start the programs itself.

# The tests start this script instead of the program.
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
file(GENERATE OUTPUT ${cli_for_tests} CONTENT "#!/bin/sh\nexec ${emulator} '$<TARGET_FILE:minphp_cli>' \"$@\"\n"
     FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

# The tests that cannot hold under qemu-user 7.2, each with its reason.
set(left_out_tests
    # It has no seccomp. For the same reason, edge_calls skips itself.
    *OldKernel.*
    # It ignores RLIMIT_AS.
    HostProcess.AStackThatTheSystemRefusesIsTheScriptsError
    # It aborts when the child of a process with threads starts a thread.
    HostProcess.WorkOnTheThreadPoolEndsOnBothSidesOfAFork
    tests/stdlib/concurrency/parallel/workers.phpt
    # Its vfork() is a fork(), so posix_spawn() does not learn that the child has failed to start.
    tests/stdlib/php/standard/files/removed_working_folder.phpt
    # Its /proc/self/maps pads the lines of mappings without a name, so count_mappings() sees no machine code.
    PlatformMemory.SharedAndExecutableMappingsAreCounted
    # It starts a program of the build without the emulator.
    Headers.WithoutExceptionsAnUncheckedResultAbortsWithItsError
    # GoogleTest starts its own program again, without the emulator.
    LeakCheckDeathTest.FindsACountThatWasNeverReleased)

list(REMOVE_ITEM scripts ${left_out_tests})
list(FILTER left_out_tests EXCLUDE REGEX "\\.phpt$")
list(JOIN left_out_tests : patterns)
set(test_filter TEST_FILTER -${patterns})

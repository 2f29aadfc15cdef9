// What getrusage() and pcntl_wait() give.
#pragma once

#include <sys/resource.h>

#include "vm/sdk/builtin.h"

namespace minphp {

inline Array usage_as_array(Heap& heap, const rusage& usage) {
  const std::initializer_list<std::pair<const char*, std::int64_t>> fields{{"ru_oublock", usage.ru_oublock},
                                                                           {"ru_inblock", usage.ru_inblock},
                                                                           {"ru_msgsnd", usage.ru_msgsnd},
                                                                           {"ru_msgrcv", usage.ru_msgrcv},
                                                                           {"ru_maxrss", usage.ru_maxrss},
                                                                           {"ru_ixrss", usage.ru_ixrss},
                                                                           {"ru_idrss", usage.ru_idrss},
                                                                           {"ru_minflt", usage.ru_minflt},
                                                                           {"ru_majflt", usage.ru_majflt},
                                                                           {"ru_nsignals", usage.ru_nsignals},
                                                                           {"ru_nvcsw", usage.ru_nvcsw},
                                                                           {"ru_nivcsw", usage.ru_nivcsw},
                                                                           {"ru_nswap", usage.ru_nswap},
                                                                           {"ru_utime.tv_usec", usage.ru_utime.tv_usec},
                                                                           {"ru_utime.tv_sec", usage.ru_utime.tv_sec},
                                                                           {"ru_stime.tv_usec", usage.ru_stime.tv_usec},
                                                                           {"ru_stime.tv_sec", usage.ru_stime.tv_sec}};
  Array array = Array::hash(heap, fields.size());
  for (const auto& [name, number] : fields) array->set_text(name, number);
  return array;
}

}  // namespace minphp

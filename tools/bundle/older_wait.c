// GCC 12 gave std::condition_variable::wait a new version, which would shut out systems with GCC 11's libstdc++.
// The two differ only when a waiting thread is cancelled, which Earmark never does.
void older_wait(void* condition, void* lock);
__asm__(".symver older_wait, _ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE@GLIBCXX_3.4.11");

void __wrap__ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE(void* condition, void* lock) {
  older_wait(condition, lock);
}

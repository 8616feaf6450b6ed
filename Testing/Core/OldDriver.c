/* A libcuda.so.1 that is too old for any CUDA runtime that Winnow supports. */

int cuDriverGetVersion(int* version)
{
  *version = 11040;
  return 0;
}

int cuInit(unsigned flags)
{
  (void)flags;
  return 0;
}

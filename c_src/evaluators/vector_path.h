/* Which vector instructions VEC and OMA use: the widest that the compiler's flags allow.
 *
 * Code that chooses at run time compiles the kernels once for each path, and sets VECTOR_PATH. */
#ifndef VECTOR_PATH_H
#define VECTOR_PATH_H

#define VECTOR_PORTABLE 0
#define VECTOR_NEON 1
#define VECTOR_AVX2 2
#define VECTOR_AVX512 3 /* as Ice Lake and Zen 4 have it */

#if defined(VECTOR_PATH)
#elif defined(__AVX512BW__) && defined(__AVX512VBMI__) && defined(__AVX512VBMI2__) &&              \
    defined(__AVX512BITALG__) && defined(__GFNI__)
#define VECTOR_PATH VECTOR_AVX512
#elif defined(__AVX2__)
#define VECTOR_PATH VECTOR_AVX2
#elif defined(__ARM_NEON) && defined(__AARCH64EL__)
#define VECTOR_PATH VECTOR_NEON
#else
#define VECTOR_PATH VECTOR_PORTABLE
#endif

#endif

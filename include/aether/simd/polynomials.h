#pragma once

// Written by tools/fit_polynomials.py. Coefficients stand lowest first.

namespace aether::detail {

/// (exp(r) - 1 - r) / r^2, from -0.3467 to 0.3467.
struct ExpTail {
  static constexpr float floats[] = {0x1.p-1F,      0x1.555556p-3F,  0x1.5554e8p-5F,
                                     0x1.1110ep-7F, 0x1.6d434ep-10F, 0x1.a12516p-13F};
  static constexpr double doubles[] = {
      0x1.0000000000000p-1,  0x1.5555555555557p-3,  0x1.5555555555556p-5,  0x1.11111111100d3p-7,
      0x1.6c16c16c162cfp-10, 0x1.a01a01abeccc3p-13, 0x1.a01a01a6db488p-16, 0x1.71de02225a2f3p-19,
      0x1.27e4db5bb725ap-22, 0x1.af4e092e1705bp-26, 0x1.1f7315649f2d7p-29};
};

/// 2 (atanh(s) - s) / s^3 for z = s^2, from 0 to 0.02944.
struct AtanhTail {
  static constexpr float floats[] = {0x1.55555cp-1F, 0x1.997c2ep-2F, 0x1.2ee65p-2F};
  static constexpr double doubles[] = {
      0x1.5555555555558p-1, 0x1.99999999952d8p-2, 0x1.2492492df26cep-2, 0x1.c71c62e40b94ep-3,
      0x1.7462b5152e8a6p-3, 0x1.39fe52a20dc69p-3, 0x1.2b58f4c8d5f63p-3};
};

/// 2 (atanh(s) - s - s^3 / 3) / s^5 for z = s^2, from 0 to 0.02944.
struct AtanhSecondTail {
  static constexpr float floats[] = {0x1.99999ap-2F, 0x1.24928ep-2F, 0x1.c6c0e8p-3F,
                                     0x1.879638p-3F};
  static constexpr double doubles[] = {
      0x1.999999999999ap-2, 0x1.2492492492521p-2, 0x1.c71c71c6eaa18p-3, 0x1.745d177a95904p-3,
      0x1.3b1395d249ed7p-3, 0x1.1118c7da4e209p-3, 0x1.df7ccb122450bp-4, 0x1.e02e59475f3c5p-4};
};

/// (sin(r) - r) / r^3 for z = r^2, from 0 to 0.618.
struct SinTail {
  static constexpr float floats[] = {-0x1.555556p-3F, 0x1.11110ep-7F, -0x1.a013a2p-13F,
                                     0x1.6dbc12p-19F};
  static constexpr double doubles[] = {
      -0x1.5555555555555p-3,  0x1.1111111111110p-7,  -0x1.a01a01a019927p-13, 0x1.71de3a545e95cp-19,
      -0x1.ae64540f4d1dbp-26, 0x1.61217c4c31493p-33, -0x1.ab1635d19009bp-41};
};

/// (cos(r) - 1 + r^2 / 2) / r^4 for z = r^2, from 0 to 0.618.
struct CosTail {
  static constexpr float floats[] = {0x1.555554p-5F, -0x1.6c12dp-10F, 0x1.9bd696p-16F};
  static constexpr double doubles[] = {0x1.5555555555555p-5,  -0x1.6c16c16c16960p-10,
                                       0x1.a01a019f4d2b8p-16, -0x1.27e4fa15e29e5p-22,
                                       0x1.1eeb66dd1cdd4p-29, -0x1.907c2a257c22cp-37};
};

/// (asin(s) - s) / s^3 for z = s^2, from 0 to 0.25.
struct AsinTail {
  static constexpr float floats[] = {0x1.555554p-3F, 0x1.33343p-4F,  0x1.6d5bbap-5F,
                                     0x1.fd8da2p-6F, 0x1.18f91ep-6F, 0x1.13fed4p-5F};
  static constexpr double doubles[] = {
      0x1.5555555555556p-3, 0x1.3333333332ecap-4, 0x1.6db6db6e31f13p-5, 0x1.f1c71c1db0623p-6,
      0x1.6e8bb1c8209a2p-6, 0x1.1c4d35cf95421p-6, 0x1.c9cf07674736ap-7, 0x1.782651caa6547p-7,
      0x1.52420b04b37bep-7, 0x1.65a9c4dfcf8b1p-8, 0x1.1d189408314efp-6, -0x1.e6aaa8a0a04cep-7,
      0x1.d72b2bc8155f8p-6};
};

/// (atan(t) - t) / t^3 for z = t^2, from 0 to 0.1716.
struct AtanTail {
  static constexpr float floats[] = {-0x1.555554p-2F, 0x1.99973p-3F, -0x1.242028p-3F,
                                     0x1.b80f24p-4F, -0x1.0841e6p-4F};
  static constexpr double doubles[] = {
      -0x1.5555555555555p-2, 0x1.9999999999349p-3, -0x1.2492492436016p-3, 0x1.c71c71852a359p-4,
      -0x1.745d0b25982f3p-4, 0x1.3b1262bf324fdp-4, -0x1.10fa73c8057afp-4, 0x1.dfe60585956a5p-5,
      -0x1.a09838b71a7cfp-5, 0x1.415ebcba15fd3p-5, -0x1.3a27dd63af0a7p-6};
};

/// erf(x) / x - 1 for z = x^2, from 0 to 1.
struct ErfTail {
  static constexpr float floats[] = {0x1.06eba8p-3F,  -0x1.81273ep-2F, 0x1.ce2d1p-4F,
                                     -0x1.b7fabap-6F, 0x1.54127p-8F,   -0x1.a45088p-11F,
                                     0x1.4a569p-14F};
  static constexpr double doubles[] = {
      0x1.06eba8214db69p-3,  -0x1.812746b0379e6p-2,  0x1.ce2f21a042b30p-4,  -0x1.b82ce31284e00p-6,
      0x1.565bcd0dbaa38p-8,  -0x1.c02db3dac435fp-11, 0x1.f9a321d5b8e1ep-14, -0x1.f4d1e3183f7aep-17,
      0x1.b9df224ca4b97p-20, -0x1.5f1ecb6f0764cp-23, 0x1.f7b4bf3b13964p-27, -0x1.389d4f2641625p-30,
      0x1.05ffd737fb32ep-34};
};

/// erfc(x) exp(x^2) (1 + 2 x) - 1 for t = (x - 3) / (x + 3), from -0.7143 to 0.7932.
struct ErfcTail {
  static constexpr float floats[] = {0x1.03148cp-2F,   -0x1.15c07ep-3F, -0x1.85a0d8p-5F,
                                     0x1.098268p-3F,   -0x1.e88fcep-4F, 0x1.17de74p-4F,
                                     -0x1.8511aep-6F,  0x1.40b314p-9F,  0x1.e08678p-10F,
                                     -0x1.44f048p-11F, -0x1.df2e08p-15F};
  static constexpr double doubles[] = {
      0x1.03148b5f9261dp-2,  -0x1.15c084bb9e8f3p-3,  -0x1.85a15c58aa5e0p-5,  0x1.098366a5b468cp-3,
      -0x1.e88b803a490c8p-4, 0x1.17ca2877f22cep-4,   -0x1.8574c40bdccd9p-6,  0x1.4b884e41571dap-9,
      0x1.ef1bdd517b041p-10, -0x1.98db509c4f361p-11, -0x1.b912779eeff3ap-14, 0x1.065a2b160290ap-13,
      0x1.4c25064850dc0p-18, -0x1.5139bcccf489ep-16, -0x1.8840ad706bc32p-21, 0x1.d1e4f06ee7cc9p-19,
      0x1.7c0b88f98e2e3p-22, -0x1.499cfbeda9f0cp-21, -0x1.242076aab6ca8p-23, 0x1.a5ab3d6043d27p-24,
      0x1.31767148fd98cp-25, -0x1.669b3f516ecc0p-27, -0x1.4808ecc301de9p-28};
};

/// cbrt(m), from 0.5 to 4.
struct RoughCbrt {
  static constexpr float floats[] = {
      0x1.97d1ep-2F,  0x1.324d82p+0F,  -0x1.32482ep+0F, 0x1.0648aep+0F,   -0x1.3d3d74p-1F,
      0x1.063ce8p-2F, -0x1.20e586p-4F, 0x1.94a8bep-7F,  -0x1.457568p-10F, 0x1.c93c08p-15F};
  static constexpr double doubles[] = {
      0x1.97d1dfb2f05bfp-2,   0x1.324d8147d104fp+0, -0x1.32482e47aaffcp+0, 0x1.0648aea2d12c8p+0,
      -0x1.3d3d74050d123p-1,  0x1.063ce841e96fdp-2, -0x1.20e5869b2c7bep-4, 0x1.94a8be15f0512p-7,
      -0x1.457567628adcep-10, 0x1.c93c086e364b0p-15};
};

}  // namespace aether::detail

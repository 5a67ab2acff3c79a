//! The extended Wechsler format, which is the body of an apgcode.

use super::*;

fn real(text: &str, kind: u8) -> Real {
    Real::parse(text, kind).unwrap()
}

#[test]
fn integers_overflow_at_their_kind() {
    let (huge, one) = (Constant::integer(127, 1), Constant::integer(1, 1));
    assert_eq!(huge.binary(BinaryOp::Add, &one), Err(ArithError::Overflow(Class::Integer, 1)));
    assert_eq!(huge.binary(BinaryOp::Add, &Constant::integer(1, 2)), Ok(Constant::integer(128, 2)));
    assert_eq!(one.binary(BinaryOp::Div, &Constant::integer(0, 1)), Err(ArithError::DivisionByZero));
}

#[test]
fn every_real_kind_survives_storage() {
    for &kind in Class::Real.kinds() {
        let value = Constant::Complex(real("1.d-1", kind), -real(".3", kind));
        let bytes = value.to_bytes().unwrap();
        assert_eq!(bytes.len(), Class::Complex.size(kind));
        assert_eq!(Constant::from_bytes(Class::Complex, kind, &bytes), value);
    }
}

#[test]
fn functions_have_the_precision_of_their_kind() {
    for &kind in Class::Real.kinds() {
        let root = real("1.41421356237309504880168872420969807857", kind);
        assert_eq!(elementary::sqrt(real("2", kind)), root);
        let Complex(re, im) = elementary::complex_sqrt(Complex(real("-2", kind), Real::zero(kind)));
        assert_eq!((re, im), (Real::zero(kind), root));
    }
}

#[test]
fn arrays_are_stored_by_runs() {
    let array = Array::filled(vec![1 << 20, 1 << 20], Constant::integer(2, 4)).with_lower(vec![0, 1]);
    assert_eq!(array.at(&[0, 1 << 20]), Some(&Constant::integer(2, 4)));
    assert_eq!(array.at(&[1 << 20, 1]), None);
    let halved = Constant::from(array).binary(BinaryOp::Div, &Constant::Real(real("4", 8))).unwrap();
    assert_eq!(halved.element(1 << 39), &Constant::Real(real("0.5", 8)));
}

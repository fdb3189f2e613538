//! The one table of intrinsic procedures. Rows that share a name are tried in order.

use super::signature::Origin::{Gnu, Module, Standard, Statement};
use super::signature::Yields::*;
use super::signature::{Category, Dummy, Rules, Signature, Yields, intrinsics};

intrinsics! {
    Standard, Elemental {
        Abs abs(a: NUMERIC) -> Part;
        Aimag aimag(z: COMPLEX) -> Part;
        Next next(a: ENUM, stat: STATUS) -> Same;
        Previous previous(a: ENUM, stat: STATUS) -> Same;
        Conjg conjg(z: COMPLEX) -> Same;
        Aint aint(a: REAL, kind: KIND) -> Same;
        Anint anint(a: REAL, kind: KIND) -> Same;
        Ceiling ceiling(a: REAL, kind: KIND) -> Integer;
        Floor floor(a: REAL, kind: KIND) -> Integer;
        Nint nint(a: REAL, kind: KIND) -> Integer;
        Int int(a: NUMERIC | BOZ | ENUM, kind: KIND) -> Integer;
        Real real(a: NUMERIC | BOZ, kind: KIND) -> Special;
        Dble dble(a: NUMERIC | BOZ) -> Double;
        Cmplx cmplx(x: NUMERIC | BOZ, y: BITS | REAL | OPTIONAL, kind: KIND) -> Complex;
        Logical logical(l: LOGICAL, kind: KIND) -> Logical;
        Dim dim(x: INT | REAL, y: INT | REAL) -> Same;
        Dprod dprod(x: REAL | DEFAULT, y: REAL | DEFAULT) -> Double;
        Max max(a1: ORDERED, a2: ORDERED, a3: ORDERED | OPTIONAL | REPEATS) -> Same;
        Min min(a1: ORDERED, a2: ORDERED, a3: ORDERED | OPTIONAL | REPEATS) -> Same;
        Mod mod(a: INT | REAL, p: INT | REAL) -> Same;
        Modulo modulo(a: INT | REAL, p: INT | REAL) -> Same;
        Sign sign(a: INT | REAL, b: INT | REAL) -> Same;
        Merge merge(tsource: ANY, fsource: ANY | SAME, mask: LOGICAL) -> Same;
        OutOfRange out_of_range(x: INT | REAL, mold: INT | REAL | SCALAR | INQUIRED, round: FLAG | OPTIONAL) -> Logical;

        Sqrt sqrt(x: FLOAT) -> Same;
        Exp exp(x: FLOAT) -> Same;
        Log log(x: FLOAT) -> Same;
        Sin sin(x: FLOAT) -> Same;
        Cos cos(x: FLOAT) -> Same;
        Tan tan(x: FLOAT) -> Same;
        Asin asin(x: FLOAT) -> Same;
        Acos acos(x: FLOAT) -> Same;
        Atan atan(x: FLOAT) -> Same;
        Sinh sinh(x: FLOAT) -> Same;
        Cosh cosh(x: FLOAT) -> Same;
        Tanh tanh(x: FLOAT) -> Same;
        Asinh asinh(x: FLOAT) -> Same;
        Acosh acosh(x: FLOAT) -> Same;
        Atanh atanh(x: FLOAT) -> Same;
        AtanOfTwo atan(y: REAL, x: REAL | SAME) -> Like(Intrinsic::Atan2);
        Log10 log10(x: REAL) -> Same;
        Sind sind(x: REAL) -> Same;
        Cosd cosd(x: REAL) -> Same;
        Tand tand(x: REAL) -> Same;
        Asind asind(x: REAL) -> Same;
        Acosd acosd(x: REAL) -> Same;
        Atand atand(x: REAL) -> Same;
        Sinpi sinpi(x: REAL) -> Same;
        Cospi cospi(x: REAL) -> Same;
        Tanpi tanpi(x: REAL) -> Same;
        Asinpi asinpi(x: REAL) -> Same;
        Acospi acospi(x: REAL) -> Same;
        Atanpi atanpi(x: REAL) -> Same;
        Erf erf(x: REAL) -> Same;
        Erfc erfc(x: REAL) -> Same;
        ErfcScaled erfc_scaled(x: REAL) -> Same;
        Gamma gamma(x: REAL) -> Same;
        LogGamma log_gamma(x: REAL) -> Same;
        BesselJ0 bessel_j0(x: REAL) -> Same;
        BesselJ1 bessel_j1(x: REAL) -> Same;
        BesselY0 bessel_y0(x: REAL) -> Same;
        BesselY1 bessel_y1(x: REAL) -> Same;
        AtandOfTwo atand(y: REAL, x: REAL | SAME) -> Like(Intrinsic::Atan2d);
        AtanpiOfTwo atanpi(y: REAL, x: REAL | SAME) -> Like(Intrinsic::Atan2pi);
        Atan2 atan2(y: REAL, x: REAL | SAME) -> Same;
        Atan2d atan2d(y: REAL, x: REAL | SAME) -> Same;
        Atan2pi atan2pi(y: REAL, x: REAL | SAME) -> Same;
        Hypot hypot(x: REAL, y: REAL | SAME) -> Same;
        BesselJn bessel_jn(n: INT | NOT_NEGATIVE, x: REAL) -> Special;
        BesselYn bessel_yn(n: INT | NOT_NEGATIVE, x: REAL) -> Special;

        Exponent exponent(x: REAL) -> Integer;
        Fraction fraction(x: REAL) -> Same;
        Nearest nearest(x: REAL, s: REAL) -> Same;
        Rrspacing rrspacing(x: REAL) -> Same;
        Scale scale(x: REAL, i: INT) -> Same;
        SetExponent set_exponent(x: REAL, i: INT) -> Same;
        Spacing spacing(x: REAL) -> Same;

        Bge bge(i: BITS, j: BITS) -> Logical;
        Bgt bgt(i: BITS, j: BITS) -> Logical;
        Ble ble(i: BITS, j: BITS) -> Logical;
        Blt blt(i: BITS, j: BITS) -> Logical;
        Btest btest(i: INT, pos: INT | NOT_NEGATIVE) -> Logical;
        Dshiftl dshiftl(i: BITS, j: BITS | SAME, shift: INT | NOT_NEGATIVE) -> Same;
        Dshiftr dshiftr(i: BITS, j: BITS | SAME, shift: INT | NOT_NEGATIVE) -> Same;
        Iand iand(i: BITS, j: BITS | SAME) -> Same;
        Ieor ieor(i: BITS, j: BITS | SAME) -> Same;
        Ior ior(i: BITS, j: BITS | SAME) -> Same;
        Not not(i: INT) -> Same;
        Ibclr ibclr(i: INT, pos: INT | NOT_NEGATIVE) -> Same;
        Ibset ibset(i: INT, pos: INT | NOT_NEGATIVE) -> Same;
        Ibits ibits(i: INT, pos: INT | NOT_NEGATIVE, len: INT | NOT_NEGATIVE) -> Same;
        Ishft ishft(i: INT, shift: INT) -> Same;
        Ishftc ishftc(i: INT, shift: INT, size: INT | OPTIONAL) -> Same;
        Shifta shifta(i: INT, shift: INT | NOT_NEGATIVE) -> Same;
        Shiftl shiftl(i: INT, shift: INT | NOT_NEGATIVE) -> Same;
        Shiftr shiftr(i: INT, shift: INT | NOT_NEGATIVE) -> Same;
        Leadz leadz(i: INT) -> Integer;
        Trailz trailz(i: INT) -> Integer;
        Popcnt popcnt(i: INT) -> Integer;
        Poppar poppar(i: INT) -> Integer;
        Maskl maskl(i: INT | NOT_NEGATIVE, kind: KIND) -> Integer;
        Maskr maskr(i: INT | NOT_NEGATIVE, kind: KIND) -> Integer;
        MergeBits merge_bits(i: BITS, j: BITS | SAME, mask: BITS | SAME) -> Same;

        Achar achar(i: INT, kind: KIND) -> Character;
        Char char(i: INT, kind: KIND) -> Character;
        Iachar iachar(c: CHAR, kind: KIND) -> Integer;
        Ichar ichar(c: CHAR, kind: KIND) -> Integer;
        Adjustl adjustl(string: CHAR) -> Same;
        Adjustr adjustr(string: CHAR) -> Same;
        LenTrim len_trim(string: CHAR, kind: KIND) -> Integer;
        Index index(string: CHAR, substring: CHAR | SAME, back: LOGICAL | OPTIONAL, kind: KIND) -> Integer;
        Scan scan(string: CHAR, set: CHAR | SAME, back: LOGICAL | OPTIONAL, kind: KIND) -> Integer;
        Verify verify(string: CHAR, set: CHAR | SAME, back: LOGICAL | OPTIONAL, kind: KIND) -> Integer;
        Lge lge(string_a: CHAR, string_b: CHAR | SAME) -> Logical;
        Lgt lgt(string_a: CHAR, string_b: CHAR | SAME) -> Logical;
        Lle lle(string_a: CHAR, string_b: CHAR | SAME) -> Logical;
        Llt llt(string_a: CHAR, string_b: CHAR | SAME) -> Logical;
        IsIostatEnd is_iostat_end(i: INT) -> Logical;
        IsIostatEor is_iostat_eor(i: INT) -> Logical;
        ImageStatus image_status(image: INT, team: DERIVED | SCALAR | OPTIONAL) -> Integer;

        Alog alog(x: REAL | DEFAULT) -> Like(Intrinsic::Log);
        Alog10 alog10(x: REAL | DEFAULT) -> Like(Intrinsic::Log10);
        Ccos ccos(x: COMPLEX | DEFAULT) -> Like(Intrinsic::Cos);
        Cexp cexp(x: COMPLEX | DEFAULT) -> Like(Intrinsic::Exp);
        Clog clog(x: COMPLEX | DEFAULT) -> Like(Intrinsic::Log);
        Csin csin(x: COMPLEX | DEFAULT) -> Like(Intrinsic::Sin);
        Csqrt csqrt(x: COMPLEX | DEFAULT) -> Like(Intrinsic::Sqrt);
        Dacos dacos(x: REAL | DOUBLE) -> Like(Intrinsic::Acos);
        Dasin dasin(x: REAL | DOUBLE) -> Like(Intrinsic::Asin);
        Datan datan(x: REAL | DOUBLE) -> Like(Intrinsic::Atan);
        Dcos dcos(x: REAL | DOUBLE) -> Like(Intrinsic::Cos);
        Dcosh dcosh(x: REAL | DOUBLE) -> Like(Intrinsic::Cosh);
        Dexp dexp(x: REAL | DOUBLE) -> Like(Intrinsic::Exp);
        Dlog dlog(x: REAL | DOUBLE) -> Like(Intrinsic::Log);
        Dlog10 dlog10(x: REAL | DOUBLE) -> Like(Intrinsic::Log10);
        Dsin dsin(x: REAL | DOUBLE) -> Like(Intrinsic::Sin);
        Dsinh dsinh(x: REAL | DOUBLE) -> Like(Intrinsic::Sinh);
        Dsqrt dsqrt(x: REAL | DOUBLE) -> Like(Intrinsic::Sqrt);
        Dtan dtan(x: REAL | DOUBLE) -> Like(Intrinsic::Tan);
        Dtanh dtanh(x: REAL | DOUBLE) -> Like(Intrinsic::Tanh);
        Dabs dabs(a: REAL | DOUBLE) -> Like(Intrinsic::Abs);
        Dint dint(a: REAL | DOUBLE) -> Like(Intrinsic::Aint);
        Dnint dnint(a: REAL | DOUBLE) -> Like(Intrinsic::Anint);
        Idint idint(a: REAL | DOUBLE) -> Like(Intrinsic::Int);
        Idnint idnint(a: REAL | DOUBLE) -> Like(Intrinsic::Nint);
        Cabs cabs(a: COMPLEX | DEFAULT) -> Like(Intrinsic::Abs);
        Iabs iabs(a: INT) -> Like(Intrinsic::Abs);
        Float float(a: INT) -> Like(Intrinsic::Real);
        Ifix ifix(a: REAL) -> Like(Intrinsic::Int);
        Sngl sngl(a: REAL) -> Like(Intrinsic::Real);
        Amod amod(a: REAL | DEFAULT, p: REAL | DEFAULT) -> Like(Intrinsic::Mod);
        Dmod dmod(a: REAL | DOUBLE, p: REAL | DOUBLE) -> Like(Intrinsic::Mod);
        Datan2 datan2(y: REAL | DOUBLE, x: REAL | DOUBLE) -> Like(Intrinsic::Atan2);
        Ddim ddim(x: REAL | DOUBLE, y: REAL | DOUBLE) -> Like(Intrinsic::Dim);
        Idim idim(x: INT, y: INT) -> Like(Intrinsic::Dim);
        Dsign dsign(a: REAL | DOUBLE, b: REAL | DOUBLE) -> Like(Intrinsic::Sign);
        Isign isign(a: INT, b: INT) -> Like(Intrinsic::Sign);
        Max0 max0(a1: INT, a2: INT, a3: INT | OPTIONAL | REPEATS) -> Like(Intrinsic::Max);
        Min0 min0(a1: INT, a2: INT, a3: INT | OPTIONAL | REPEATS) -> Like(Intrinsic::Min);
        Amax0 amax0(a1: INT, a2: INT, a3: INT | OPTIONAL | REPEATS) -> Like(Intrinsic::Max);
        Amin0 amin0(a1: INT, a2: INT, a3: INT | OPTIONAL | REPEATS) -> Like(Intrinsic::Min);
        Amax1 amax1(a1: REAL, a2: REAL, a3: REAL | OPTIONAL | REPEATS) -> Like(Intrinsic::Max);
        Amin1 amin1(a1: REAL, a2: REAL, a3: REAL | OPTIONAL | REPEATS) -> Like(Intrinsic::Min);
        Dmax1 dmax1(a1: REAL, a2: REAL, a3: REAL | OPTIONAL | REPEATS) -> Like(Intrinsic::Max);
        Dmin1 dmin1(a1: REAL, a2: REAL, a3: REAL | OPTIONAL | REPEATS) -> Like(Intrinsic::Min);
        Max1 max1(a1: REAL, a2: REAL, a3: REAL | OPTIONAL | REPEATS) -> Like(Intrinsic::Max);
        Min1 min1(a1: REAL, a2: REAL, a3: REAL | OPTIONAL | REPEATS) -> Like(Intrinsic::Min);
    }

    Standard, Inquiry {
        Allocated allocated(array: ANY | INQUIRED) -> Logical;
        AllocatedScalar allocated(scalar: ANY | SCALAR | INQUIRED) -> Like(Intrinsic::Allocated);
        Associated associated(pointer: ANY | PROCEDURE | INQUIRED, target: ANY | PROCEDURE | INQUIRED | OPTIONAL) -> Logical;
        Present present(a: ANY | PROCEDURE | INQUIRED) -> Logical;
        IsContiguous is_contiguous(array: ANY | ARRAY | INQUIRED) -> Logical;
        Lbound lbound(array: ANY | ARRAY | INQUIRED, dim: DIM, kind: KIND) -> Integer;
        Ubound ubound(array: ANY | ARRAY | INQUIRED, dim: DIM, kind: KIND) -> Integer;
        Size size(array: ANY | ARRAY | INQUIRED, dim: DIM, kind: KIND) -> Integer;
        Shape shape(source: ANY | INQUIRED, kind: KIND) -> Integer;
        Rank rank(a: ANY | INQUIRED) -> Integer;
        Len len(string: CHAR | INQUIRED, kind: KIND) -> Integer;
        StorageSize storage_size(a: ANY | INQUIRED, kind: KIND) -> Integer;
        ExtendsTypeOf extends_type_of(a: DERIVED | INQUIRED, mold: DERIVED | INQUIRED) -> Logical;
        SameTypeAs same_type_as(a: DERIVED | INQUIRED, b: DERIVED | INQUIRED) -> Logical;
        Kind kind(x: INTRINSIC | INQUIRED) -> Integer;
        BitSize bit_size(i: INT | INQUIRED) -> Same;
        Digits digits(x: INT | REAL | INQUIRED) -> Integer;
        Epsilon epsilon(x: REAL | INQUIRED) -> Same;
        Huge huge(x: INT | REAL | ENUM | INQUIRED) -> Same;
        Tiny tiny(x: REAL | INQUIRED) -> Same;
        Maxexponent maxexponent(x: REAL | INQUIRED) -> Integer;
        Minexponent minexponent(x: REAL | INQUIRED) -> Integer;
        Precision precision(x: FLOAT | INQUIRED) -> Integer;
        Radix radix(x: INT | REAL | INQUIRED) -> Integer;
        Range range(x: NUMERIC | INQUIRED) -> Integer;
        NewLine new_line(a: CHAR | INQUIRED) -> Special;
        Lcobound lcobound(coarray: ANY | COARRAY | INQUIRED, dim: INDEX | OPTIONAL, kind: KIND) -> Integer;
        Ucobound ucobound(coarray: ANY | COARRAY | INQUIRED, dim: INDEX | OPTIONAL, kind: KIND) -> Integer;
        Coshape coshape(coarray: ANY | COARRAY | INQUIRED, kind: KIND) -> Integer;
    }

    Standard, Transformational {
        All all(mask: LOGICAL | ARRAY, dim: DIM) -> Same;
        Any any(mask: LOGICAL | ARRAY, dim: DIM) -> Same;
        Parity parity(mask: LOGICAL | ARRAY, dim: DIM) -> Same;
        Count count(mask: LOGICAL | ARRAY, dim: DIM, kind: KIND) -> Integer;
        Sum sum(array: NUMERIC | ARRAY, dim: DIM, mask: MASK) -> Same;
        Product product(array: NUMERIC | ARRAY, dim: DIM, mask: MASK) -> Same;
        Maxval maxval(array: ORDERED | ARRAY, dim: DIM, mask: MASK) -> Same;
        Minval minval(array: ORDERED | ARRAY, dim: DIM, mask: MASK) -> Same;
        Iall iall(array: INT | ARRAY, dim: DIM, mask: MASK) -> Same;
        Iany iany(array: INT | ARRAY, dim: DIM, mask: MASK) -> Same;
        Iparity iparity(array: INT | ARRAY, dim: DIM, mask: MASK) -> Same;
        Norm2 norm2(x: REAL | ARRAY, dim: DIM) -> Same;
        Reduce reduce(array: ANY | ARRAY, operation: PROCEDURE, dim: DIM, mask: MASK, identity: ANY | SAME | SCALAR | OPTIONAL,
            ordered: FLAG | OPTIONAL) -> Same;
        Maxloc maxloc(array: ORDERED | ARRAY, dim: DIM, mask: MASK, kind: KIND, back: FLAG | OPTIONAL) -> Integer;
        Minloc minloc(array: ORDERED | ARRAY, dim: DIM, mask: MASK, kind: KIND, back: FLAG | OPTIONAL) -> Integer;
        Findloc findloc(array: INTRINSIC | ARRAY, value: INTRINSIC | SCALAR, dim: DIM, mask: MASK, kind: KIND,
            back: FLAG | OPTIONAL) -> Integer;
        DotProduct dot_product(vector_a: NUMERIC | LOGICAL | VECTOR, vector_b: NUMERIC | LOGICAL | VECTOR | CONFORMS)
            -> Same;
        Matmul matmul(matrix_a: NUMERIC | LOGICAL | ARRAY, matrix_b: NUMERIC | LOGICAL | ARRAY) -> Same;
        Cshift cshift(array: ANY | ARRAY, shift: INT, dim: DIM) -> Same;
        Eoshift eoshift(array: ANY | ARRAY, shift: INT, boundary: ANY | SAME | OPTIONAL, dim: DIM) -> Same;
        Pack pack(array: ANY | ARRAY, mask: LOGICAL | CONFORMS, vector: ANY | SAME | VECTOR | OPTIONAL) -> Same;
        Unpack unpack(vector: ANY | VECTOR, mask: LOGICAL | ARRAY, field: ANY | SAME) -> Same;
        Reshape reshape(source: ANY | ARRAY, shape: INT | VECTOR | NOT_NEGATIVE, pad: ANY | SAME | ARRAY | OPTIONAL,
            order: INT | VECTOR | OPTIONAL) -> Same;
        Spread spread(source: ANY, dim: INDEX, ncopies: INDEX) -> Same;
        Transpose transpose(matrix: ANY | ARRAY) -> Same;
        Transfer transfer(source: ANY | PROCEDURE, mold: ANY, size: INDEX | OPTIONAL | NOT_NEGATIVE) -> Special;
        Repeat repeat(string: CHAR | SCALAR, ncopies: INDEX | NOT_NEGATIVE) -> Special;
        Trim trim(string: CHAR | SCALAR) -> Special;
        Null null(mold: ANY | PROCEDURE | INQUIRED | OPTIONAL) -> Special;
        BesselJnRange bessel_jn(n1: INDEX | NOT_NEGATIVE, n2: INDEX | NOT_NEGATIVE, x: REAL | SCALAR) -> Special;
        BesselYnRange bessel_yn(n1: INDEX | NOT_NEGATIVE, n2: INDEX | NOT_NEGATIVE, x: REAL | SCALAR) -> Special;
        SelectedCharKind selected_char_kind(name: TEXT) -> Integer;
        SelectedIntKind selected_int_kind(r: INDEX) -> Integer;
        SelectedLogicalKind selected_logical_kind(bits: INDEX) -> Integer;
        SelectedRealKind selected_real_kind(p: INDEX | OPTIONAL, r: INDEX | OPTIONAL, radix: INDEX | OPTIONAL) -> Integer;
        CommandArgumentCount command_argument_count() -> Integer;
        NumImages num_images(team: INT | DERIVED | SCALAR | OPTIONAL, team_number: INDEX | OPTIONAL) -> Integer;
        ThisImageOf this_image(coarray: ANY | COARRAY | INQUIRED, dim: INDEX | OPTIONAL, team: OBJECT | OPTIONAL) -> Integer;
        ThisImage this_image(team: DERIVED | SCALAR | OPTIONAL) -> Integer;
        ImageIndex image_index(coarray: ANY | COARRAY | INQUIRED, sub: INT | VECTOR, team: OBJECT | INT | OPTIONAL,
            team_number: INDEX | OPTIONAL) -> Integer;
        GetTeam get_team(level: INDEX | OPTIONAL) -> Named("team_type");
        TeamNumber team_number(team: DERIVED | SCALAR | OPTIONAL) -> Integer;
        FailedImages failed_images(team: DERIVED | SCALAR | OPTIONAL, kind: KIND) -> Integer;
        StoppedImages stopped_images(team: DERIVED | SCALAR | OPTIONAL, kind: KIND) -> Integer;
    }

    Standard, ElementalSubroutine {
        Mvbits mvbits(from: INT, frompos: INT | NOT_NEGATIVE, len: INT | NOT_NEGATIVE, to: INT | SAME | OUT,
            topos: INT | NOT_NEGATIVE);
    }

    Standard, PureSubroutine {
        AtomicAdd atomic_add(atom: ATOM | OUT, value: INDEX, stat: STATUS);
        AtomicFetchAdd atomic_fetch_add(atom: ATOM | OUT, value: INDEX, old: INDEX | SAME | OUT, stat: STATUS);
        AtomicAnd atomic_and(atom: ATOM | OUT, value: INDEX, stat: STATUS);
        AtomicFetchAnd atomic_fetch_and(atom: ATOM | OUT, value: INDEX, old: INDEX | SAME | OUT, stat: STATUS);
        AtomicOr atomic_or(atom: ATOM | OUT, value: INDEX, stat: STATUS);
        AtomicFetchOr atomic_fetch_or(atom: ATOM | OUT, value: INDEX, old: INDEX | SAME | OUT, stat: STATUS);
        AtomicXor atomic_xor(atom: ATOM | OUT, value: INDEX, stat: STATUS);
        AtomicFetchXor atomic_fetch_xor(atom: ATOM | OUT, value: INDEX, old: INDEX | SAME | OUT, stat: STATUS);
        AtomicCas atomic_cas(atom: ATOM | LOGICAL | OUT, old: INDEX | LOGICAL | SAME | OUT,
            compare: INDEX | LOGICAL | SAME, new: INDEX | LOGICAL, stat: STATUS);
        AtomicDefine atomic_define(atom: ATOM | LOGICAL | OUT, value: INDEX | LOGICAL, stat: STATUS);
        AtomicRef atomic_ref(value: INDEX | LOGICAL | OUT, atom: ATOM | LOGICAL, stat: STATUS);
        MoveAlloc move_alloc(from: ANY | OUT | INQUIRED, to: ANY | OUT | INQUIRED, stat: STATUS, errmsg: MESSAGE);
        Split split(string: CHAR | SCALAR, set: CHAR | SAME | SCALAR, pos: INDEX | OUT, back: FLAG | OPTIONAL);
        Tokenize tokenize(string: CHAR | SCALAR, set: CHAR | SAME | SCALAR, tokens: CHAR | SAME | VECTOR | OUT,
            separator: CHAR | SAME | VECTOR | OUT | OPTIONAL);
        TokenBounds tokenize(string: CHAR | SCALAR, set: CHAR | SAME | SCALAR, first: INT | VECTOR | OUT,
            last: INT | VECTOR | OUT);
    }

    Standard, Subroutine {
        CpuTime cpu_time(time: REAL | SCALAR | OUT);
        DateAndTime date_and_time(date: MESSAGE, time: MESSAGE, zone: MESSAGE, values: INT | VECTOR | OPTIONAL | OUT);
        SystemClock system_clock(count: STATUS, count_rate: STATUS | REAL, count_max: STATUS);
        ExecuteCommandLine execute_command_line(command: TEXT, wait: FLAG | OPTIONAL, exitstat: STATUS, cmdstat: STATUS,
            cmdmsg: MESSAGE);
        GetCommand get_command(command: MESSAGE, length: STATUS, status: STATUS, errmsg: MESSAGE);
        GetCommandArgument get_command_argument(number: INDEX, value: MESSAGE, length: STATUS, status: STATUS,
            errmsg: MESSAGE);
        GetEnvironmentVariable get_environment_variable(name: TEXT, value: MESSAGE, length: STATUS, status: STATUS,
            trim_name: FLAG | OPTIONAL, errmsg: MESSAGE);
        RandomInit random_init(repeatable: FLAG, image_distinct: FLAG);
        RandomNumber random_number(harvest: REAL | OUT);
        RandomSeed random_seed(size: STATUS | DEFAULT, put: INT | DEFAULT | VECTOR | OPTIONAL,
            get: INT | DEFAULT | VECTOR | OPTIONAL | OUT);
        CoBroadcast co_broadcast(a: ANY | OUT, source_image: INDEX, stat: STATUS, errmsg: MESSAGE);
        CoMax co_max(a: ORDERED | OUT, result_image: INDEX | OPTIONAL, stat: STATUS, errmsg: MESSAGE);
        CoMin co_min(a: ORDERED | OUT, result_image: INDEX | OPTIONAL, stat: STATUS, errmsg: MESSAGE);
        CoSum co_sum(a: NUMERIC | OUT, result_image: INDEX | OPTIONAL, stat: STATUS, errmsg: MESSAGE);
        CoReduce co_reduce(a: ANY | OUT, operation: PROCEDURE, result_image: INDEX | OPTIONAL, stat: STATUS,
            errmsg: MESSAGE);
        EventQuery event_query(event: OBJECT, count: INDEX | OUT, stat: STATUS);
    }

    Statement, Inquiry {
        // `object%name`, for the LEN parameter at a position that counts from 0.
        LengthParameter length_parameter(object: DERIVED | INQUIRED, position: INDEX) -> Integer;
    }

    Statement, Subroutine {
        Sync sync(stat: STATUS, errmsg: MESSAGE);
        SyncImages sync_images(image_set: INT, stat: STATUS, errmsg: MESSAGE);
        SyncTeam sync_team(team: OBJECT, stat: STATUS, errmsg: MESSAGE);
        EventPost event_post(event: OBJECT | COARRAY | OUT, stat: STATUS, errmsg: MESSAGE);
        EventWait event_wait(event: OBJECT | COARRAY | OUT, until_count: INDEX | OPTIONAL, stat: STATUS, errmsg: MESSAGE);
        Notify notify(notify: OBJECT | COARRAY | OUT);
        NotifyWait notify_wait(notify: OBJECT | COARRAY | OUT, until_count: INDEX | OPTIONAL, stat: STATUS, errmsg: MESSAGE);
        Lock lock(lock: OBJECT | COARRAY | OUT, acquired_lock: FLAG | OPTIONAL | OUT, stat: STATUS, errmsg: MESSAGE);
        Unlock unlock(lock: OBJECT | COARRAY | OUT, stat: STATUS, errmsg: MESSAGE);
        FormTeam form_team(team_number: INDEX, team: OBJECT | OUT, new_index: INDEX | OPTIONAL, stat: STATUS,
            errmsg: MESSAGE);
        ChangeTeam change_team(team: OBJECT, stat: STATUS, errmsg: MESSAGE);
        EndTeam end_team(stat: STATUS, errmsg: MESSAGE);
    }

    Gnu, Elemental {
        Dcmplx dcmplx(x: NUMERIC | BOZ, y: BITS | REAL | OPTIONAL) -> DoubleComplex;
        Complex complex(x: BITS | REAL, y: BITS | REAL) -> Special;
        Int2 int2(a: NUMERIC | BOZ) -> IntegerOf(2);
        Int8 int8(a: NUMERIC | BOZ) -> IntegerOf(8);
        And and(i: BITS | LOGICAL, j: BITS | LOGICAL) -> Same;
        Or or(i: BITS | LOGICAL, j: BITS | LOGICAL) -> Same;
        Xor xor(i: BITS | LOGICAL, j: BITS | LOGICAL) -> Same;
        Isnan isnan(x: REAL) -> Logical;
        Cotan cotan(x: FLOAT) -> Same;
        Cotand cotand(x: REAL) -> Same;
        Dacosh dacosh(x: REAL | DOUBLE) -> Like(Intrinsic::Acosh);
        Dasinh dasinh(x: REAL | DOUBLE) -> Like(Intrinsic::Asinh);
        Datanh datanh(x: REAL | DOUBLE) -> Like(Intrinsic::Atanh);
        Derf derf(x: REAL | DOUBLE) -> Like(Intrinsic::Erf);
        Derfc derfc(x: REAL | DOUBLE) -> Like(Intrinsic::Erfc);
        Dgamma dgamma(x: REAL | DOUBLE) -> Like(Intrinsic::Gamma);
        Dlgama dlgama(x: REAL | DOUBLE) -> Like(Intrinsic::LogGamma);
        Dcotan dcotan(x: REAL | DOUBLE) -> Like(Intrinsic::Cotan);
        Dsind dsind(x: REAL | DOUBLE) -> Like(Intrinsic::Sind);
        Dcosd dcosd(x: REAL | DOUBLE) -> Like(Intrinsic::Cosd);
        Dtand dtand(x: REAL | DOUBLE) -> Like(Intrinsic::Tand);
        Dasind dasind(x: REAL | DOUBLE) -> Like(Intrinsic::Asind);
        Dacosd dacosd(x: REAL | DOUBLE) -> Like(Intrinsic::Acosd);
        Datand datand(x: REAL | DOUBLE) -> Like(Intrinsic::Atand);
        Dcotand dcotand(x: REAL | DOUBLE) -> Like(Intrinsic::Cotand);
        Dbesj0 dbesj0(x: REAL | DOUBLE) -> Like(Intrinsic::BesselJ0);
        Dbesj1 dbesj1(x: REAL | DOUBLE) -> Like(Intrinsic::BesselJ1);
        Dbesy0 dbesy0(x: REAL | DOUBLE) -> Like(Intrinsic::BesselY0);
        Dbesy1 dbesy1(x: REAL | DOUBLE) -> Like(Intrinsic::BesselY1);
        Algama algama(x: REAL) -> Like(Intrinsic::LogGamma);
        Lgamma lgamma(x: REAL) -> Like(Intrinsic::LogGamma);
        Besj0 besj0(x: REAL) -> Like(Intrinsic::BesselJ0);
        Besj1 besj1(x: REAL) -> Like(Intrinsic::BesselJ1);
        Besy0 besy0(x: REAL) -> Like(Intrinsic::BesselY0);
        Besy1 besy1(x: REAL) -> Like(Intrinsic::BesselY1);
        Besjn besjn(n: INT, x: REAL) -> Like(Intrinsic::BesselJn);
        Besyn besyn(n: INT, x: REAL) -> Like(Intrinsic::BesselYn);
        Dbesjn dbesjn(n: INT, x: REAL) -> Like(Intrinsic::BesselJn);
        Dbesyn dbesyn(n: INT, x: REAL) -> Like(Intrinsic::BesselYn);
        Zcos zcos(x: COMPLEX | DOUBLE) -> Like(Intrinsic::Cos);
        Zexp zexp(x: COMPLEX | DOUBLE) -> Like(Intrinsic::Exp);
        Zlog zlog(x: COMPLEX | DOUBLE) -> Like(Intrinsic::Log);
        Zsin zsin(x: COMPLEX | DOUBLE) -> Like(Intrinsic::Sin);
        Zsqrt zsqrt(x: COMPLEX | DOUBLE) -> Like(Intrinsic::Sqrt);
        Cdcos cdcos(x: COMPLEX | DOUBLE) -> Like(Intrinsic::Cos);
        Cdexp cdexp(x: COMPLEX | DOUBLE) -> Like(Intrinsic::Exp);
        Cdlog cdlog(x: COMPLEX | DOUBLE) -> Like(Intrinsic::Log);
        Cdsin cdsin(x: COMPLEX | DOUBLE) -> Like(Intrinsic::Sin);
        Cdsqrt cdsqrt(x: COMPLEX | DOUBLE) -> Like(Intrinsic::Sqrt);
        Zabs zabs(a: COMPLEX | DOUBLE) -> Like(Intrinsic::Abs);
        Cdabs cdabs(a: COMPLEX | DOUBLE) -> Like(Intrinsic::Abs);
        Dreal dreal(a: COMPLEX | DOUBLE) -> Like(Intrinsic::Dble);
        Dconjg dconjg(z: COMPLEX | DOUBLE) -> Like(Intrinsic::Conjg);
        Dimag dimag(z: COMPLEX | DOUBLE) -> Like(Intrinsic::Aimag);
        Imag imag(z: COMPLEX) -> Like(Intrinsic::Aimag);
        Imagpart imagpart(z: COMPLEX) -> Like(Intrinsic::Aimag);
        Lshift lshift(i: INT, shift: INT) -> Like(Intrinsic::Shiftl);
        Rshift rshift(i: INT, shift: INT) -> Like(Intrinsic::Shifta);
        Datan2d datan2d(y: REAL | DOUBLE, x: REAL | DOUBLE) -> Like(Intrinsic::Atan2d);
        Realpart realpart(a: COMPLEX) -> Like(Intrinsic::Real);
        Dfloat dfloat(a: INT) -> Like(Intrinsic::Dble);
        Short short(a: NUMERIC) -> Like(Intrinsic::Int2);
        Long long(a: NUMERIC) -> Like(Intrinsic::Int);
        Lnblnk lnblnk(string: CHAR) -> Like(Intrinsic::LenTrim);
    }

    Gnu, Inquiry {
        Loc loc(x: ANY | PROCEDURE | INQUIRED) -> IntegerOf(8);
        Sizeof sizeof(x: ANY | INQUIRED) -> IntegerOf(8);
    }

    Gnu, Impure {
        Iargc iargc() -> Like(Intrinsic::CommandArgumentCount);
        Getpid getpid() -> Integer;
        Getuid getuid() -> Integer;
        Getgid getgid() -> Integer;
        Ierrno ierrno() -> Integer;
        Irand irand(flag: INDEX | OPTIONAL) -> Integer;
        Rand rand(flag: INDEX | OPTIONAL) -> Real;
        Ran ran(flag: INDEX | OPTIONAL) -> Like(Intrinsic::Rand);
        Time time() -> Integer;
        Time8 time8() -> IntegerOf(8);
        Mclock mclock() -> Integer;
        Mclock8 mclock8() -> IntegerOf(8);
        Second second() -> Real;
        Secnds secnds(x: REAL | SCALAR) -> Real;
        Etime etime(values: REAL | DEFAULT | VECTOR | OUT) -> Real;
        Dtime dtime(values: REAL | DEFAULT | VECTOR | OUT) -> Real;
        Malloc malloc(size: INDEX) -> IntegerOf(8);
        Access access(name: TEXT, mode: TEXT) -> Integer;
        Chdir chdir(name: TEXT) -> Integer;
        Chmod chmod(name: TEXT, mode: TEXT) -> Integer;
        Getcwd getcwd(c: TEXT | OUT) -> Integer;
        Hostnm hostnm(c: TEXT | OUT) -> Integer;
        Kill kill(pid: INDEX, sig: INDEX) -> Integer;
        Signal signal(number: INDEX, handler: INDEX | PROCEDURE) -> Integer;
        Link link(path1: TEXT, path2: TEXT) -> Integer;
        Symlnk symlnk(path1: TEXT, path2: TEXT) -> Integer;
        Rename rename(path1: TEXT, path2: TEXT) -> Integer;
        Unlink unlink(path: TEXT) -> Integer;
        Stat stat(name: TEXT, values: INT | VECTOR | OUT) -> Integer;
        Lstat lstat(name: TEXT, values: INT | VECTOR | OUT) -> Integer;
        System system(command: TEXT) -> Integer;
        Umask umask(mask: INDEX) -> Integer;
        Ctime ctime(time: INDEX) -> Character;
        Fdate fdate() -> Character;
        Fstat fstat(unit: INDEX, values: INT | VECTOR | OUT) -> Integer;
        Fnum fnum(unit: INDEX) -> Integer;
        Ftell ftell(unit: INDEX) -> IntegerOf(8);
        Fgetc fgetc(unit: INDEX, c: TEXT | OUT) -> Integer;
        Fputc fputc(unit: INDEX, c: TEXT) -> Integer;
        Fget fget(c: TEXT | OUT) -> Integer;
        Fput fput(c: TEXT) -> Integer;
        Isatty isatty(unit: INDEX) -> Logical;
    }

    Gnu, Subroutine {
        Abort abort();
        Alarm alarm(seconds: INDEX, handler: INDEX | PROCEDURE, status: STATUS);
        Backtrace backtrace();
        Exit exit(status: INDEX | OPTIONAL);
        Flush flush(unit: INDEX | OPTIONAL);
        Free free(ptr: INDEX);
        Fseek fseek(unit: INDEX, offset: INDEX, whence: INDEX, status: STATUS);
        Getarg getarg(pos: INDEX, value: TEXT | OUT) -> Like(Intrinsic::GetCommandArgument);
        Getenv getenv(name: TEXT, value: TEXT | OUT) -> Like(Intrinsic::GetEnvironmentVariable);
        Getlog getlog(c: TEXT | OUT);
        Gerror gerror(result: TEXT | OUT);
        Perror perror(string: TEXT);
        Sleep sleep(seconds: INDEX);
        Srand srand(seed: INDEX);
        Idate idate(values: INT | VECTOR | OUT);
        Itime itime(values: INT | VECTOR | OUT);
        Gmtime gmtime(time: INDEX, values: INT | VECTOR | OUT);
        Ltime ltime(time: INDEX, values: INT | VECTOR | OUT);
        // These store the result of the function of the same name in their last argument.
        CallSecond second(time: REAL | SCALAR | OUT);
        CallEtime etime(values: REAL | DEFAULT | VECTOR | OUT, time: REAL | SCALAR | OUT);
        CallDtime dtime(values: REAL | DEFAULT | VECTOR | OUT, time: REAL | SCALAR | OUT);
        CallChdir chdir(name: TEXT, status: STATUS);
        CallChmod chmod(name: TEXT, mode: TEXT, status: STATUS);
        CallGetcwd getcwd(c: TEXT | OUT, status: STATUS);
        CallHostnm hostnm(c: TEXT | OUT, status: STATUS);
        CallKill kill(pid: INDEX, sig: INDEX, status: STATUS);
        CallSignal signal(number: INDEX, handler: INDEX | PROCEDURE, status: STATUS);
        CallLink link(path1: TEXT, path2: TEXT, status: STATUS);
        CallSymlnk symlnk(path1: TEXT, path2: TEXT, status: STATUS);
        CallRename rename(path1: TEXT, path2: TEXT, status: STATUS);
        CallUnlink unlink(path: TEXT, status: STATUS);
        CallStat stat(name: TEXT, values: INT | VECTOR | OUT, status: STATUS);
        CallLstat lstat(name: TEXT, values: INT | VECTOR | OUT, status: STATUS);
        CallFstat fstat(unit: INDEX, values: INT | VECTOR | OUT, status: STATUS);
        CallCtime ctime(time: INDEX, result: TEXT | OUT);
        CallFdate fdate(date: TEXT | OUT);
        CallSystem system(command: TEXT, status: STATUS);
        CallUmask umask(mask: INDEX, old: STATUS);
        CallFtell ftell(unit: INDEX, offset: INDEX | OUT);
        CallFgetc fgetc(unit: INDEX, c: TEXT | OUT, status: STATUS);
        CallFputc fputc(unit: INDEX, c: TEXT, status: STATUS);
        CallFget fget(c: TEXT | OUT, status: STATUS);
        CallFput fput(c: TEXT, status: STATUS);
    }

    Module("iso_fortran_env"), Transformational {
        CompilerOptions compiler_options() -> Special;
        CompilerVersion compiler_version() -> Special;
    }

    Module("iso_c_binding"), Inquiry {
        CLoc c_loc(x: ANY | INQUIRED) -> Named("c_ptr");
        CFunloc c_funloc(x: PROCEDURE | INQUIRED) -> Named("c_funptr");
        CSizeof c_sizeof(x: ANY | INQUIRED) -> IntegerOf(8);
    }

    Module("iso_c_binding"), Transformational {
        CAssociated c_associated(c_ptr_1: DERIVED | SCALAR, c_ptr_2: DERIVED | SAME | SCALAR | OPTIONAL) -> Logical;
        FCString f_c_string(string: TEXT, asis: FLAG | OPTIONAL) -> Special;
    }

    Module("iso_c_binding"), PureSubroutine {
        CFPointer c_f_pointer(cptr: DERIVED | SCALAR, fptr: ANY | OUT | INQUIRED, shape: INT | VECTOR | OPTIONAL,
            lower: INT | VECTOR | OPTIONAL);
        CFStrpointer c_f_strpointer(cstrarray: CHAR | VECTOR | INQUIRED, fstrptr: TEXT | OUT, nchars: INDEX | OPTIONAL);
        CFStrpointerAt c_f_strpointer(cstrptr: DERIVED | SCALAR, fstrptr: TEXT | OUT, nchars: INDEX);
        CFProcpointer c_f_procpointer(cptr: DERIVED | SCALAR, fptr: PROCEDURE | INQUIRED);
    }

    Module("ieee_exceptions"), ElementalSubroutine {
        IeeeGetFlag ieee_get_flag(flag: DERIVED, flag_value: LOGICAL | OUT);
        IeeeGetHaltingMode ieee_get_halting_mode(flag: DERIVED, halting: LOGICAL | OUT);
        IeeeSetFlag ieee_set_flag(flag: DERIVED, flag_value: LOGICAL);
        IeeeSetHaltingMode ieee_set_halting_mode(flag: DERIVED, halting: LOGICAL);
    }

    Module("ieee_exceptions"), Subroutine {
        IeeeGetModes ieee_get_modes(modes: DERIVED | SCALAR | OUT);
        IeeeGetStatus ieee_get_status(status_value: DERIVED | SCALAR | OUT);
        IeeeSetModes ieee_set_modes(modes: DERIVED | SCALAR);
        IeeeSetStatus ieee_set_status(status_value: DERIVED | SCALAR);
    }

    Module("ieee_exceptions"), Inquiry {
        IeeeSupportFlag ieee_support_flag(flag: DERIVED | SCALAR, x: REAL | INQUIRED | OPTIONAL) -> Logical;
        IeeeSupportHalting ieee_support_halting(flag: DERIVED | SCALAR) -> Logical;
    }

    Module("ieee_arithmetic"), Elemental {
        IeeeClass ieee_class(x: REAL) -> Named("ieee_class_type");
        IeeeValue ieee_value(x: REAL, class: DERIVED) -> Same;
        IeeeCopySign ieee_copy_sign(x: REAL, y: REAL) -> Same;
        IeeeFma ieee_fma(a: REAL, b: REAL | SAME, c: REAL | SAME) -> Same;
        IeeeInt ieee_int(a: REAL, round: DERIVED, kind: KIND) -> Integer;
        IeeeIsFinite ieee_is_finite(x: REAL) -> Logical;
        IeeeIsNan ieee_is_nan(x: REAL) -> Like(Intrinsic::Isnan);
        IeeeIsNegative ieee_is_negative(x: REAL) -> Logical;
        IeeeIsNormal ieee_is_normal(x: REAL) -> Logical;
        IeeeLogb ieee_logb(x: REAL) -> Same;
        IeeeMax ieee_max(x: REAL, y: REAL | SAME) -> Same;
        IeeeMaxMag ieee_max_mag(x: REAL, y: REAL | SAME) -> Same;
        IeeeMaxNum ieee_max_num(x: REAL, y: REAL | SAME) -> Same;
        IeeeMaxNumMag ieee_max_num_mag(x: REAL, y: REAL | SAME) -> Same;
        IeeeMin ieee_min(x: REAL, y: REAL | SAME) -> Same;
        IeeeMinMag ieee_min_mag(x: REAL, y: REAL | SAME) -> Same;
        IeeeMinNum ieee_min_num(x: REAL, y: REAL | SAME) -> Same;
        IeeeMinNumMag ieee_min_num_mag(x: REAL, y: REAL | SAME) -> Same;
        IeeeNextAfter ieee_next_after(x: REAL, y: REAL) -> Same;
        IeeeNextDown ieee_next_down(x: REAL) -> Same;
        IeeeNextUp ieee_next_up(x: REAL) -> Same;
        IeeeQuietEq ieee_quiet_eq(a: REAL, b: REAL | SAME) -> Logical;
        IeeeQuietGe ieee_quiet_ge(a: REAL, b: REAL | SAME) -> Logical;
        IeeeQuietGt ieee_quiet_gt(a: REAL, b: REAL | SAME) -> Logical;
        IeeeQuietLe ieee_quiet_le(a: REAL, b: REAL | SAME) -> Logical;
        IeeeQuietLt ieee_quiet_lt(a: REAL, b: REAL | SAME) -> Logical;
        IeeeQuietNe ieee_quiet_ne(a: REAL, b: REAL | SAME) -> Logical;
        IeeeSignalingEq ieee_signaling_eq(a: REAL, b: REAL | SAME) -> Logical;
        IeeeSignalingGe ieee_signaling_ge(a: REAL, b: REAL | SAME) -> Logical;
        IeeeSignalingGt ieee_signaling_gt(a: REAL, b: REAL | SAME) -> Logical;
        IeeeSignalingLe ieee_signaling_le(a: REAL, b: REAL | SAME) -> Logical;
        IeeeSignalingLt ieee_signaling_lt(a: REAL, b: REAL | SAME) -> Logical;
        IeeeSignalingNe ieee_signaling_ne(a: REAL, b: REAL | SAME) -> Logical;
        IeeeReal ieee_real(a: INT | REAL, kind: KIND) -> Like(Intrinsic::Real);
        IeeeRem ieee_rem(x: REAL, y: REAL) -> Same;
        IeeeRint ieee_rint(x: REAL, round: DERIVED | OPTIONAL) -> Same;
        IeeeScalb ieee_scalb(x: REAL, i: INT) -> Like(Intrinsic::Scale);
        IeeeSignbit ieee_signbit(x: REAL) -> Logical;
        IeeeUnordered ieee_unordered(x: REAL, y: REAL) -> Logical;
    }

    Module("ieee_arithmetic"), Transformational {
        IeeeSelectedRealKind ieee_selected_real_kind(p: INDEX | OPTIONAL, r: INDEX | OPTIONAL, radix: INDEX | OPTIONAL)
            -> Like(Intrinsic::SelectedRealKind);
    }

    Module("ieee_arithmetic"), Inquiry {
        IeeeSupportDatatype ieee_support_datatype(x: REAL | INQUIRED | OPTIONAL) -> Logical;
        IeeeSupportDenormal ieee_support_denormal(x: REAL | INQUIRED | OPTIONAL) -> Like(Intrinsic::IeeeSupportDatatype);
        IeeeSupportDivide ieee_support_divide(x: REAL | INQUIRED | OPTIONAL) -> Like(Intrinsic::IeeeSupportDatatype);
        IeeeSupportInf ieee_support_inf(x: REAL | INQUIRED | OPTIONAL) -> Like(Intrinsic::IeeeSupportDatatype);
        IeeeSupportIo ieee_support_io(x: REAL | INQUIRED | OPTIONAL) -> Like(Intrinsic::IeeeSupportDatatype);
        IeeeSupportNan ieee_support_nan(x: REAL | INQUIRED | OPTIONAL) -> Like(Intrinsic::IeeeSupportDatatype);
        IeeeSupportSqrt ieee_support_sqrt(x: REAL | INQUIRED | OPTIONAL) -> Like(Intrinsic::IeeeSupportDatatype);
        IeeeSupportStandard ieee_support_standard(x: REAL | INQUIRED | OPTIONAL) -> Like(Intrinsic::IeeeSupportDatatype);
        IeeeSupportSubnormal ieee_support_subnormal(x: REAL | INQUIRED | OPTIONAL) -> Like(Intrinsic::IeeeSupportDatatype);
        IeeeSupportRounding ieee_support_rounding(round_value: DERIVED | SCALAR, x: REAL | INQUIRED | OPTIONAL) -> Logical;
        IeeeSupportUnderflowControl ieee_support_underflow_control(x: REAL | INQUIRED | OPTIONAL) -> Logical;
    }

    Module("ieee_arithmetic"), Subroutine {
        IeeeGetRoundingMode ieee_get_rounding_mode(round_value: DERIVED | SCALAR | OUT, radix: INDEX | OPTIONAL);
        IeeeGetUnderflowMode ieee_get_underflow_mode(gradual: FLAG | OUT);
        IeeeSetRoundingMode ieee_set_rounding_mode(round_value: DERIVED | SCALAR, radix: INDEX | OPTIONAL);
        IeeeSetUnderflowMode ieee_set_underflow_mode(gradual: FLAG);
    }
}

//! One three-deep nest under any legal directives: levels, chunks, tiles, data clauses, and reductions of every form.
//!
//! Its arithmetic is in integers, so every schedule has one right answer.

use crate::choices::Choices;

const INDICES: [&str; 3] = ["k", "j", "i"];
const LEVELS: [&str; 3] = ["gang", "worker", "vector"];

/// What an iteration does, with the clauses that it needs. It owns `a(i,j,k)` and `p(i,j,k)`, and only reads `b`.
const STEPS: [(&str, &str); 17] = [
    ("a(i,j,k) = a(i,j,k) + b(i,j,k) + i - 2*j + 3*k", ""),
    ("p(i,j,k) = ieor(p(i,j,k), b(i,j,k) + offset)", ""),
    ("t = b(i,j,k)*3 + k\nif (t > 9) t = t - j\na(i,j,k) = a(i,j,k) - t", ""),
    ("u = i\ndo m = 1, n\nu = mod(u*3 + c(i,m), 1009)\nend do\na(i,j,k) = a(i,j,k) + u", "private(u)"),
    ("do m = b(i,j,k) + 1, n\nc2 = c(i,m)\np(i,j,k) = p(i,j,k) + c2*m\nend do", ""),
    ("do m = n, b(i,j,k) + 1, -1\na(i,j,k) = mod(2*a(i,j,k) + c(i,m), 997)\nend do", ""),
    (
        "if (b(i,j,k) > 3) then\nv = 0\ndo m = 1, n\nif (c(i,m) == 2) cycle\nv = v + c(i,m)\nend do\nelse\nv = -j\nend if\n\
         p(i,j,k) = p(i,j,k) + v",
        "",
    ),
    ("do m = 1, 20\nw(m) = c(i,m) + k\nend do\na(i,j,k) = a(i,j,k) + w(b(i,j,k) + 1) + sum(w)", "private(w)"),
    (
        "dynamic(:) = c(i,:n) - j\ndo m = 2, n\ndynamic(m) = dynamic(m) + dynamic(m-1)\nend do\np(i,j,k) = dynamic(n)",
        "private(dynamic)",
    ),
    ("total = total + b(i,j,k) - k", "reduction(+:total)"),
    ("do m = 1, n\nsecond = second - c(i,m)\nend do", "reduction(+:second)"),
    ("if (b(i,j,k) + i*j > most) most = b(i,j,k) + i*j", "reduction(max:most)"),
    ("bits = ieor(bits, i*j + k)\nseen = seen .or. i == j + 7", "reduction(ieor:bits) reduction(.or.:seen)"),
    ("bins(b(i,j,k)) = bins(b(i,j,k)) + j", "reduction(+:bins)"),
    ("!$acc atomic\ncounts(b(i,j,k)) = counts(b(i,j,k)) + 1", ""),
    ("if (mod(i + j, 5) == 0) cycle", ""),
    ("a(i,j,k) = a(i,j,k) + twice(b(i,j,k))", ""),
];

const RUN: &str = "contains
pure integer function twice(x)
  !$acc routine seq
  integer, intent(in) :: x
  twice = 2*x
end function
subroutine run()
  integer, allocatable :: a(:,:,:), b(:,:,:), c(:,:), wide(:,:,:)
  integer :: n
  n = opaque(70)
  allocate(a(n,20,20), b(n,20,20), c(n,20), wide(2*n,20,20), source=1)
  call fill(a, 1); call fill(b, 2); call fill(c, 3)
  b = abs(b); c = mod(abs(c), 5)
";

const WORK: &str = "subroutine work(a, b, c, p, n)
  integer, allocatable :: a(:,:,:)
  integer, intent(in) :: n, b(70,20,20), c(:,:)
  integer :: p(:,:,:)
  integer :: i, j, k, m, t, u, v, c2, offset, total, second, most, bits, w(20), dynamic(n), bins(0:9), counts(0:9)
  logical :: seen
  offset = n; total = 5; second = 0; most = 3; bits = 1; seen = .false.; bins = 1; counts = 0
";

const SHOW: &str = "call show(a); call show(p); call show(bins); call show(counts)
call show([total, second, most, bits, merge(1, 0, seen)])
";

pub fn write(c: &Choices) -> String {
    let call = format!("call work(a, b, c, wide({},:,:), opaque({}))", c.pick(&[":70", ":70", "::2"]), c.int(10..=13));
    format!("{RUN}{call}\nend subroutine\n{WORK}{}{SHOW}end subroutine\n", region(c))
}

fn region(c: &Choices) -> String {
    let count = c.int(1..=4) as usize;
    let steps = Vec::from_iter(c.shuffled(STEPS).into_iter().take(count).filter(|_| c.part().is_some()));
    let needed = |kind| Vec::from_iter(steps.iter().map(|(_, it)| *it).filter(|it| it.starts_with(kind))).join(" ");
    let (privates, reductions) = (needed("private"), needed("reduction"));
    let construct = c.pick(&["parallel", "parallel", "parallel", "kernels", "kernels", "serial"]);
    let is_kernels = construct == "kernels";
    let data = c.pick(&["", "copy(a) copyin(b, c)", "copy(a, p, counts) copyin(n)", "copy(total, most, a(:,:,1:20))"]);
    let gangs = if construct == "serial" { "" } else { c.pick(&["", "num_gangs(3)", "num_gangs(n)", "num_gangs(50)"]) };
    let option = c.pick(&["", "", "async(1)", "if(n > 0)", "if(n < 0)"]);
    // What the host writes within a data construct would be lost.
    let enclosing = if option == "if(n < 0)" { "copyin(b)" } else { c.pick(&["copyin(b)", "copy(p, bins)"]) };
    let own_reductions = if is_kernels { "" } else { &reductions };
    format!(
        "!$acc data {enclosing}\n!$acc {construct} {data} {gangs} {option} {own_reductions}\n{}{}\
         end do\nend do\nend do\n!$acc end {construct}\n!$acc wait\n!$acc end data\n",
        loops(c, is_kernels, &privates, &reductions),
        String::from_iter(steps.iter().flat_map(|(text, _)| [*text, "\n"]))
    )
}

/// The DO statements, with a directive for each run of them.
fn loops(c: &Choices, is_kernels: bool, privates: &str, reductions: &str) -> String {
    let headers = INDICES.map(|index| (index, bounds(c, index)));
    let (mut text, mut next, mut free_levels) = (String::new(), 0, &LEVELS[..]);
    while next < headers.len() {
        let rectangular = headers[next..].iter().take_while(|(_, bounds)| !bounds.starts_with('j')).count();
        let depth = 1 + c.below(rectangular.max(1));
        // The outermost loop must be shared among the gangs, or each of them would run the whole nest.
        let clauses = if next > 0 && c.one_in(5) {
            format!("seq collapse({depth})")
        } else {
            schedule(c, is_kernels, &mut free_levels, depth)
        };
        let privates = if next + depth == headers.len() { privates } else { "" };
        text += &format!("!$acc loop {clauses} {privates} {reductions}\n");
        text.extend(headers[next..next + depth].iter().map(|(index, bounds)| format!("do {index} = {bounds}\n")));
        next += depth;
    }
    text
}

fn bounds(c: &Choices, index: &str) -> &'static str {
    match index {
        "i" => c.pick(&["1, 70", "1, size(p, 1)", "2, 3*n + 30", "69, 1, -1", "1, 70, 3", "j, 60", "n, n"]),
        _ => c.pick(&["1, n", "1, 20", "2, n - 1", "n, 1, -2", "1, 19, n - 9", "3, n - 9", "1, n", "5, n - 20"]),
    }
}

/// The clauses that say how the next `depth` loops run. The levels that they use, and those above, stop being free.
fn schedule(c: &Choices, is_kernels: bool, free_levels: &mut &[&str], depth: usize) -> String {
    let mut clauses = match depth {
        1 => String::new(),
        _ if c.one_in(2) => format!("collapse({depth})"),
        _ => format!("tile({})", ["4", "*", "33"][..depth].join(",")),
    };
    let levels = *free_levels;
    for (position, &level) in levels.iter().enumerate().filter(|_| c.one_in(2)) {
        *free_levels = &levels[position + 1..];
        let chunk = if level == "gang" { c.pick(&["", "", "(static:3)", "(static:*)"]) } else { "" };
        clauses += &format!(" {level}{chunk}");
    }
    let modes = if is_kernels { &["independent", "independent", "auto", ""][..] } else { &["", "independent"] };
    format!("{clauses} {}", c.pick(modes))
}

/* Uses as many kinds of mangled name as a compiler can make without headers. */
namespace std {
class type_info;
}
struct Left { virtual ~Left(); virtual int run(int) const; int field; };
struct Right { virtual ~Right(); virtual void stop() &&; };
struct Both : Left, Right { ~Both() override; void stop() && override; };
struct Shared : virtual Left { Shared(); int run(int) const override; };
Left::~Left() {}
Both::~Both() {}
void Both::stop() && {}
Shared::Shared() {}
int Shared::run(int) const { return 0; }

int source();
namespace outer::inner {
enum class Colour : char { red };
union Cell { int whole; };
struct Number {
  static int count;
  Number &operator+=(const Number &);
  int operator<=>(const Number &) const volatile;
  explicit operator const char *() const;
  template <class T> operator T *() { return nullptr; }
  template <class T> Number(T, T) {}
  static void *operator new[](decltype(sizeof 0));
};
int Number::count = source();
Number &Number::operator+=(const Number &) { return *this; }
int Number::operator<=>(const Number &) const volatile { return 0; }
Number::operator const char *() const { return "text with \"quotes\", \t and more than 32 bytes"; }
long *converted = Number(1, 2);
void paint(Colour, Cell, Cell *, Cell *, Colour &, ...) {}
} // namespace outer::inner

long double operator""_km(long double value) { return value; }
void builtins(bool, signed char, unsigned short, long long, wchar_t, char8_t, char16_t, char32_t,
              float, decltype(nullptr)) {}
int (*(*declarators(int (&)[2][3], void (*)() noexcept, int *__restrict))(char))[4] { return 0; }
int Left::*member = &Left::field;
int (Left::*method)(int) const = &Left::run;
const char *const *volatile table[2][3];
const void *literals[] = {L"wide\x1234", u"sixteen", U"thirty-two", "caf\xe9\n"};
thread_local int per_thread = source();

template <class...> struct List {};
template <class T> using Alias = List<T>;
template <template <class> class> void takes_template() {}
template <int, bool, int *, int &, int (Left::*)(int) const, int Shared::*> void values() {}
template <class... T> void pack(List<T...>, T &&...) {}
template <class T> auto sum(T a, T b) -> decltype(a + b * sizeof(T)) { return a + b; }
template <class... T> auto fold(T... all) -> decltype((all + ...)) { return (all + ...); }
template <class T> T variable{};
int global;

inline int with_locals() {
  static int once = source();
  struct Local { static int get() { return once; } };
  auto generic = [](auto value) { return value; };
  return generic(Local::get()) + [] { return 1; }();
}

int use() {
  takes_template<Alias>();
  values<-5, true, &global, global, &Left::run, nullptr>();
  pack(List<>{});
  pack(List<int, List<const int, int[3], void(int) const>>{}, 1, {});
  return sum(1, 2) + fold(1, 'c') + variable<short> + with_locals();
}

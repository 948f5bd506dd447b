#include "bfdlite/demangle/itanium/operators.h"

#include <stdlib.h>

/* In the order of their codes. */
static const struct operator_row operators[] = {
    {"aN", "&=", "ee", "@1&=@2", NODE_PHRASE},
    {"aS", "=", "ee", "@1=@2", NODE_PHRASE},
    {"aa", "&&", "ee", "@1&&@2", NODE_PHRASE},
    {"ad", "&", "a", "&@1", NODE_PHRASE},
    {"an", "&", "ee", "@1&@2", NODE_PHRASE},
    {"at", "alignof", "t", "alignof ($1)", NODE_PHRASE},
    {"aw", "co_await", "e", "co_await @1", NODE_PHRASE},
    {"az", "alignof", "e", "alignof @1", NODE_PHRASE},
    {"cc", "const_cast", "te", "const_cast<$1>($2)", NODE_PHRASE},
    {"cl", "()", "fl", "@1($2)", NODE_PHRASE},
    {"cm", ",", "ee", "@1,@2", NODE_PHRASE},
    {"co", "~", "e", "~@1", NODE_PHRASE},
    {"cp", "()", "el", "($1)($2)", NODE_PHRASE},
    {"dV", "/=", "ee", "@1/=@2", NODE_PHRASE},
    {"dX", "[...]=", "eev", "[$1 ... $2]$3", NODE_DESIGNATOR},
    {"da", "delete[]", "e", "delete[] @1", NODE_PHRASE},
    {"dc", "dynamic_cast", "te", "dynamic_cast<$1>($2)", NODE_PHRASE},
    {"de", "*", "e", "*@1", NODE_PHRASE},
    {"di", "=", "nv", ".$1$2", NODE_DESIGNATOR},
    {"dl", "delete", "e", "delete @1", NODE_PHRASE},
    {"ds", ".*", "ee", "@1.*@2", NODE_PHRASE},
    {"dt", ".", "em", "@1.@2", NODE_PHRASE},
    {"dv", "/", "ee", "@1/@2", NODE_PHRASE},
    {"dx", "]=", "ev", "[$1]$2", NODE_DESIGNATOR},
    {"eO", "^=", "ee", "@1^=@2", NODE_PHRASE},
    {"eo", "^", "ee", "@1^@2", NODE_PHRASE},
    {"eq", "==", "ee", "@1==@2", NODE_PHRASE},
    {"fL", "...", "oee", "(@2$1...$1@3)", NODE_FOLD},
    {"fR", "...", "oee", "(@2$1...$1@3)", NODE_FOLD},
    {"fl", "...", "oe", "(...$1@2)", NODE_FOLD},
    {"fr", "...", "oe", "(@2$1...)", NODE_FOLD},
    {"ge", ">=", "ee", "@1>=@2", NODE_PHRASE},
    {"gs", "::", "e", "::$1", NODE_PHRASE},
    {"gt", ">", "ee", "(@1>@2)", NODE_PHRASE},
    {"ix", "[]", "ee", "@1[$2]", NODE_PHRASE},
    {"lS", "<<=", "ee", "@1<<=@2", NODE_PHRASE},
    {"le", "<=", "ee", "@1<=@2", NODE_PHRASE},
    {"ls", "<<", "ee", "@1<<@2", NODE_PHRASE},
    {"lt", "<", "ee", "@1<@2", NODE_PHRASE},
    {"mI", "-=", "ee", "@1-=@2", NODE_PHRASE},
    {"mL", "*=", "ee", "@1*=@2", NODE_PHRASE},
    {"mi", "-", "ee", "@1-@2", NODE_PHRASE},
    {"ml", "*", "ee", "@1*@2", NODE_PHRASE},
    {"mm", "--", "e", "@1--", NODE_PHRASE},
    {"na", "new[]", "pti", "new $1$2$3", NODE_PHRASE},
    {"ne", "!=", "ee", "@1!=@2", NODE_PHRASE},
    {"ng", "-", "e", "-@1", NODE_PHRASE},
    {"nt", "!", "e", "!@1", NODE_PHRASE},
    {"nw", "new", "pti", "new $1$2$3", NODE_PHRASE},
    {"nx", "noexcept", "e", "noexcept($1)", NODE_PHRASE},
    {"oR", "|=", "ee", "@1|=@2", NODE_PHRASE},
    {"oo", "||", "ee", "@1||@2", NODE_PHRASE},
    {"or", "|", "ee", "@1|@2", NODE_PHRASE},
    {"pL", "+=", "ee", "@1+=@2", NODE_PHRASE},
    {"pl", "+", "ee", "@1+@2", NODE_PHRASE},
    {"pm", "->*", "ee", "@1->*@2", NODE_PHRASE},
    {"pp", "++", "e", "@1++", NODE_PHRASE},
    {"ps", "+", "e", "+@1", NODE_PHRASE},
    {"pt", "->", "em", "@1->@2", NODE_PHRASE},
    {"qu", "?", "eee", "@1?@2 : @3", NODE_PHRASE},
    {"rM", "%=", "ee", "@1%=@2", NODE_PHRASE},
    {"rS", ">>=", "ee", "@1>>=@2", NODE_PHRASE},
    {"rc", "reinterpret_cast", "te", "reinterpret_cast<$1>($2)", NODE_PHRASE},
    {"rm", "%", "ee", "@1%@2", NODE_PHRASE},
    {"rs", ">>", "ee", "@1>>@2", NODE_PHRASE},
    {"sP", "sizeof...", "g", "", NODE_ARGUMENT_COUNT},
    {"sZ", "sizeof...", "e", "sizeof...($1)", NODE_PACK_SIZE},
    {"sc", "static_cast", "te", "static_cast<$1>($2)", NODE_PHRASE},
    {"ss", "<=>", "ee", "@1<=>@2", NODE_PHRASE},
    {"st", "sizeof", "t", "sizeof ($1)", NODE_PHRASE},
    {"sy", "...[]", "ee", "($1)...[$2]", NODE_FOLD},
    {"sz", "sizeof", "e", "sizeof @1", NODE_PHRASE},
    {"te", "typeid", "e", "typeid ($1)", NODE_PHRASE},
    {"ti", "typeid", "t", "typeid ($1)", NODE_PHRASE},
    {"tr", "throw", "", "throw", NODE_PHRASE},
    {"tw", "throw", "e", "throw @1", NODE_PHRASE},
};

static int compare_code(const void *code, const void *row) {
  return memcmp(code, ((const struct operator_row *)row)->code, 2);
}

const struct operator_row *itanium_operator(struct parser *parser) {
  const struct operator_row *row =
      bsearch(parser->pos, operators, COUNT_OF(operators), sizeof *operators, compare_code);
  require(parser->attempt, row);
  parser->pos += 2;
  return row;
}

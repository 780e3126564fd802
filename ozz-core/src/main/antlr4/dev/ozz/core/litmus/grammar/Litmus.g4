// The C litmus format of herd7, as the kernel's tools/memory-model uses it.
grammar Litmus;

@lexer::members {
  private boolean named;
  private int blocks;
  private int depth;
  private int previous;

  @Override
  public Token emit() {
    Token token = super.emit();
    if (token.getChannel() == DEFAULT_TOKEN_CHANNEL) {
      previous = token.getType();
    }
    return token;
  }

  /** Inside a thread "(*" is C, unless a statement starts with it and a blank. */
  private boolean opensComment() {
    return depth == 0
        || blocks == 1
        || (Character.isWhitespace(_input.LA(1))
            && (previous == SEMICOLON || previous == OPEN || previous == CLOSE));
  }
}

test: HEADER OPEN (initial? SEMICOLON)* initial? CLOSE thread+ locations? filter? question EOF;

initial: type? '*'* place ('=' initialValue)?;
initialValue: 'ATOMIC_INIT' '(' initialValue ')' | '(' type '*'* ')' initialValue | '&'? NAME | number;

thread: 'void'? NAME '(' (parameter (',' parameter)* | 'void')? ')' block;
parameter: type '*'+ NAME;
type: (TYPE | 'void' | 'struct' NAME)+;

block: OPEN statement* CLOSE;
statement
    : block                                                         # nested
    | 'if' '(' expression ')' statement ('else' statement)?         # branch
    | 'while' '(' expression ')' statement                          # loop
    | type declarator (',' declarator)* SEMICOLON                   # declaration
    | expression ('=' expression)? SEMICOLON                        # effect
    | SEMICOLON                                                     # empty
    ;
declarator: '*'* NAME ('=' expression)?;

expression
    : NAME '(' (expression (',' expression)*)? ')'                  # call
    | '(' type '*'* ')' expression                                  # cast
    | operator=('*' | '&' | '-' | '!' | '~') expression             # unary
    | expression operator=('*' | '/' | '%') expression              # binary
    | expression operator=('+' | '-') expression                    # binary
    | expression operator=('<<' | '>>') expression                  # binary
    | expression operator=('<' | '>' | '<=' | '>=') expression      # binary
    | expression operator=('==' | '!=') expression                  # binary
    | expression operator='&' expression                            # binary
    | expression operator='^' expression                            # binary
    | expression operator='|' expression                            # binary
    | expression operator='&&' expression                           # binary
    | expression operator='||' expression                           # binary
    | '(' expression ')'                                            # bracketed
    | NAME                                                          # name
    | NUMBER                                                        # literal
    ;

locations: 'locations' '[' (place SEMICOLON)* place? ']';
filter: 'filter' condition;
question: ('~'? 'exists' | universal='forall') condition SEMICOLON?;
condition
    : ('~' | 'not') condition                                       # negation
    | condition '/\\' condition                                     # conjunction
    | condition '\\/' condition                                     # disjunction
    | '(' condition ')'                                             # group
    | place operator=('=' | '==' | '!=') (number | '&'? place)      # comparison
    | NAME                                                          # truth
    ;
place: (NUMBER ':')? NAME | '[' NAME ']';
number: '-'? NUMBER;

HEADER: 'C' {!named}? [ \t]+ ~[ \t\n]+ {named = true;};
TITLE: '"' {blocks == 0}? ~["\n]* '"' -> skip;
PROPERTY: [A-Za-z]+ ' '* '=' {named && blocks == 0}? ~'\n'* -> skip;

OPEN: '{' {if (depth++ == 0) blocks++;};
CLOSE: '}' {depth--;};
SEMICOLON: ';';
TYPE
    : 'int' | 'long' | 'short' | 'char' | 'bool' | 'unsigned' | 'signed' | 'volatile' | 'const'
    | [us] ('8' | '16' | '32' | '64')
    | [a-z] [a-z0-9_]* '_t'
    ;
NAME: [A-Za-z_] [A-Za-z0-9_]*;
NUMBER: [0-9]+ | '0' [xX] [0-9a-fA-F]+;

COMMENT: ('(*' {opensComment()}? .*? '*)' | '/*' .*? '*/' | '//' ~'\n'*) -> channel(HIDDEN);
BLANK: [ \t\n\f\u00a0]+ -> skip;
STRAY: .;
